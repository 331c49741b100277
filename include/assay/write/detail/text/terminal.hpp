/// Text on a terminal: its width in columns, cutting, wrapping and sparklines.
#pragma once

#include <assay/core/attachment.hpp>
#include <assay/core/detail/float_bits.hpp>
#include <assay/core/detail/strings.hpp>
#include <assay/core/detail/utf8.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Combining marks take no column; East Asian characters and emoji take two.
constexpr std::size_t columns_of(char32_t c) noexcept {
    const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
    if (within(0x300, 0x36F) || within(0x200B, 0x200F) || within(0xFE00, 0xFE0F)) return 0;
    const bool wide = within(0x1100, 0x115F) || within(0x2E80, 0xA4CF) || within(0xAC00, 0xD7A3) ||
                      within(0xF900, 0xFAFF) || within(0xFF00, 0xFF60) || within(0x1F300, 0x1FAFF) ||
                      within(0x20000, 0x3FFFD);
    return wide ? 2 : 1;
}

constexpr std::size_t display_width(std::string_view text) noexcept {
    std::size_t width = 0;
    for (code_point next; !text.empty(); text.remove_prefix(next.size)) {
        next = first_code_point(text);
        width += columns_of(next.value);
    }
    return width;
}

/// The longest start of `text` that fits in `width` columns.
constexpr std::string_view leading_columns(std::string_view text, std::size_t width) noexcept {
    std::size_t size = 0;
    while (size < text.size()) {
        const code_point next = first_code_point(text.substr(size));
        if (columns_of(next.value) > width) break;
        width -= columns_of(next.value);
        size += next.size;
    }
    return text.substr(0, size);
}

inline std::string cut_end(std::string_view text, std::size_t width) {
    if (display_width(text) <= width) return std::string(text);
    return std::string(leading_columns(text, width > 3 ? width - 3 : 0)) + "...";
}

/// Names tend to differ at their ends, so those are kept.
inline std::string cut_middle(std::string_view text, std::size_t width) {
    const std::size_t whole = display_width(text);
    if (whole <= width || width < 6) return cut_end(text, width);
    const std::size_t head = (width - 3) / 3;
    const std::size_t tail_start = leading_columns(text, whole - (width - 3 - head)).size();
    return std::string(leading_columns(text, head)).append("...").append(text.substr(tail_start));
}

inline std::string padded(std::string_view text, std::size_t width, bool to_the_right = false) {
    const std::string blanks(width - (std::min)(width, display_width(text)), ' ');
    return to_the_right ? blanks + std::string(text) : std::string(text) + blanks;
}

/// The columns that the labels of the first `count` lines take, with the gap after them.
inline std::size_t label_margin(const std::vector<annotated_line>& lines, std::size_t count) {
    std::size_t widest = 0;
    for (std::size_t i = 0; i < count; ++i) widest = (std::max)(widest, display_width(printable(lines[i].label)));
    return widest == 0 ? 0 : widest + 2;
}

/// Makes `text` printable and breaks it at its line ends and at blanks. A longer word, such as a path, stays whole.
inline std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
    std::vector<std::string> lines;
    for (const std::string_view paragraph : split(text, '\n')) {
        const std::string shown = printable(paragraph);
        std::string_view rest = shown;
        for (std::size_t fitting = 0; (fitting = leading_columns(rest, width).size()) < rest.size();) {
            std::size_t blank = rest.rfind(' ', fitting);
            if (blank == std::string_view::npos || blank == 0) blank = rest.find(' ', fitting);
            if (blank == std::string_view::npos) break;
            lines.emplace_back(rest.substr(0, blank));
            rest.remove_prefix(blank + 1);
        }
        lines.emplace_back(rest);
    }
    return lines;
}

/// Each character shows the mean of its share of the values; a blank is a gap.
inline std::string sparkline(const std::vector<double>& values, std::size_t width) {
    width = (std::min)(width, values.size());
    std::vector<double> means(width);
    std::vector<std::size_t> counts(width);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t at = i * width / values.size();
        // The values are halved, so that no difference between two of them overflows.
        if (is_finite(values[i])) means[at] += (values[i] / 2 - means[at]) / static_cast<double>(++counts[at]);
    }
    std::vector<double> present;
    for (std::size_t i = 0; i < width; ++i) {
        if (counts[i] != 0) present.push_back(means[i]);
    }
    if (present.empty()) return {};
    const auto [lowest, highest] = std::minmax_element(present.begin(), present.end());
    // The bars span at least a tenth of the values' size, or a steady series' noise would look like steps.
    const double spread = *highest - *lowest;
    const double span = (std::max)(spread, (std::max)(std::abs(*lowest), std::abs(*highest)) / 10);
    constexpr char32_t lowest_bar = 0x2581;
    std::string line;
    for (std::size_t i = 0; i < width; ++i) {
        const double height = span > 0 ? (means[i] - *lowest + (span - spread) / 2) / span : 0.5;
        append_utf8(line, counts[i] == 0 ? U' ' : lowest_bar + static_cast<char32_t>(height * 7.999));
    }
    return line;
}

}  // namespace assay::inline ASSAY_ABI::detail
