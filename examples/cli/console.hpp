/// The terminal, if there is one: its size, diagnostics and the progress bar.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>

namespace cli {

enum class standard_stream { output = 1, diagnostics = 2 };

struct screen_size {
    std::size_t columns = 0;
    std::size_t rows = 0;
};

/// Nothing when the stream is not a terminal.
std::optional<screen_size> terminal_size(standard_stream stream);

/// Prints "assay: `severity`: `text`" to standard error, as one line whatever `text` holds.
void print_diagnostic(std::string_view severity, std::string_view text);

/// Appears on standard error, if that is a terminal, once a run has proved long; it leaves nothing behind.
class progress_bar {
public:
    progress_bar() = default;
    progress_bar(const progress_bar&) = delete;
    progress_bar& operator=(const progress_bar&) = delete;
    ~progress_bar() { erase(); }

    void update(std::size_t done, std::size_t total);
    void erase();

private:
    using clock = std::chrono::steady_clock;

    std::optional<screen_size> screen_ = terminal_size(standard_stream::diagnostics);
    clock::time_point next_drawing_ = clock::now() + std::chrono::milliseconds(400);
    bool visible_ = false;
};

}  // namespace cli
