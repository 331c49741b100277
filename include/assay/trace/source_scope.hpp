/// Names the source whose statements should have reached the IR.
///
///     assay::parse_source_scope("net.py");            // every function
///     assay::parse_source_scope("net.py::Net");       // a class's entry method, and its sub-cells'
///     assay::parse_source_scope("net.py::Net.step");  // one function
///     assay::parse_source_scope("saxpy.cu:5-16");     // lines, in any language
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/trace/detail/scanning.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

struct source_scope {
    std::filesystem::path file{};
    std::string name{};          ///< A class or function. `Net@27` is the one defined on line 27.
    std::size_t first_line = 0;  ///< 0 unless the scope is a range of lines.
    std::size_t last_line = 0;

    friend bool operator==(const source_scope&, const source_scope&) = default;
};

/// Takes FILE, FILE::NAME, FILE:LINE and FILE:FIRST-LAST.
inline source_scope parse_source_scope(std::string_view text) {
    const auto refuse = [&] {
        return error("expected FILE, FILE::NAME or FILE:FIRST-LAST with lines from 1, found " +
                     detail::in_quotes(text));
    };
    if (text.empty() || text.starts_with(':') || text.ends_with(':')) throw refuse();
    if (const std::size_t colons = text.find("::"); colons != std::string_view::npos) {
        return {detail::path_from_text(text.substr(0, colons)), std::string(text.substr(colons + 2))};
    }
    const std::size_t colon = text.rfind(':');
    std::string_view range = text.substr(colon + 1);
    if (colon == std::string_view::npos || range.find_first_not_of("0123456789-") != std::string_view::npos) {
        return {detail::path_from_text(text)};
    }
    const std::size_t first = detail::trace::take_number(range).value_or(0);
    const std::size_t last = detail::take(range, "-") ? detail::trace::take_number(range).value_or(0) : first;
    if (first == 0 || last < first || !range.empty()) throw refuse();
    return {detail::path_from_text(text.substr(0, colon)), {}, first, last};
}

}  // namespace assay::inline ASSAY_ABI
