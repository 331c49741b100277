/// The columns and rows that both of the job's reports share.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/trace/read.hpp>

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::trace {

inline constexpr std::string_view no_callers_note =
    "This IR records the innermost frame only, so it cannot show calling lines.";

inline constexpr std::string_view optimized_note =
    "This IR is optimized, so a statement without a location may be dead, or folded into another. Only "
    "unoptimized IR can tell.";

inline report_header header_for(const ir_dump& dump) {
    return {.job = "trace",
            .columns = {{"file"}, {"line", column_type::integer}, {"state"}, {"text"}},
            .settings = {{"ir", path_text(dump.file)}, {"ir_format", dump.format}},
            .subject = path_text(dump.file)};
}

/// "graphs/16_validate_0090.ir (mindspore)"
inline std::string title_of(const ir_dump& dump) { return path_text(dump.file) + " (" + dump.format + ")"; }

inline std::string cut_short_warning(const ir_dump& dump) {
    return path_text(dump.file) + " is cut short: it ends inside a graph, and may lack locations";
}

/// Named `path:line: text`, which editors and terminals link to the line.
inline row line_row(const std::string& file, std::size_t line, std::string_view state, std::string_view text) {
    row made{file + ":" + std::to_string(line)};
    if (!text.empty()) made.name.append(": ").append(text);
    made.cells = {file, line, state, text.empty() ? value() : value(text)};
    return made;
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
