#include <assay/write/pretty.hpp>

#include "console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <utility>

namespace cli {

std::optional<screen_size> terminal_size(standard_stream stream) {
    winsize size{};
    if (::ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) != 0) return std::nullopt;
    return size.ws_col == 0 ? screen_size{80, 24} : screen_size{size.ws_col, size.ws_row};
}

void print_diagnostic(std::string_view severity, std::string_view text) {
    std::cerr << assay::diagnostic_line(severity, text);
}

void progress_bar::update(std::size_t done, std::size_t total) {
    if (!screen_ || total == 0 || clock::now() < next_drawing_) return;
    next_drawing_ = clock::now() + std::chrono::milliseconds(100);
    const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(total));
    const std::size_t width = std::min<std::size_t>(40, screen_->columns / 2);
    std::string bar(static_cast<std::size_t>(share * static_cast<double>(width)), '#');
    bar.resize(width, '.');
    std::cerr << "\r[" + bar + "] " + std::to_string(static_cast<int>(100 * share)) + "%\x1B[K";
    visible_ = true;
}

void progress_bar::erase() {
    if (std::exchange(visible_, false)) std::cerr << "\r\x1B[K";
}

}  // namespace cli
