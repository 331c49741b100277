/// Cuts from a log the lines that follow a marker, as `grep -F -A` does.
///
///     const std::string profile = assay::read_excerpt("bert2.log", {.lines_after = 40});
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/io/text_reader.hpp>

#include <cstddef>
#include <filesystem>
#include <string>

namespace assay::inline ASSAY_ABI {

struct excerpt_options {
    std::string marker = "TotalTime = ";
    std::size_t lines_after = 230;
};

/// Each line that holds the marker, and those after it. Ranges that touch are joined, and a line `--` parts the others.
/// Throws if no line holds it.
inline std::string read_excerpt(const std::filesystem::path& path, const excerpt_options& options = {}) {
    text_reader log(path);
    std::string excerpt;
    std::size_t marked_line = 0;
    std::size_t copied_line = 0;
    while (const auto line = log.next_line()) {
        if (detail::contains(*line, options.marker)) marked_line = log.line_number();
        if (marked_line == 0 || log.line_number() - marked_line > options.lines_after) continue;
        if (copied_line != 0 && copied_line + 1 != log.line_number()) excerpt += "--\n";
        excerpt.append(*line) += '\n';
        copied_line = log.line_number();
    }
    if (marked_line == 0) throw error({log.name()}, "no line holds " + detail::in_quotes(options.marker));
    return excerpt;
}

}  // namespace assay::inline ASSAY_ABI
