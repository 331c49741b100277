/// What the writers' tests share: a report as text, and reports of any length.
#pragma once

#include <assay/core/writer.hpp>

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace support {

template <class Writer, class... Options>
std::string written(const assay::report& source, const Options&... options) {
    std::ostringstream text;
    assay::write_report(source, Writer(text, options...));
    return text.str();
}

inline assay::report report_of(std::vector<assay::row> rows, std::vector<assay::column> columns = {}) {
    assay::report made{{"demo", std::move(columns)}, std::move(rows)};
    for (const assay::row& each : made.rows) made.summary.count(each.verdict);
    return made;
}

/// Rows called "row0", "row1" and so on, which pass before `first_failure` and fail from there.
inline assay::report numbered_rows(std::size_t count, std::size_t first_failure) {
    std::vector<assay::row> rows(count);
    for (std::size_t i = 0; i < count; ++i) {
        rows[i] = {"row" + std::to_string(i), i < first_failure ? assay::verdict::pass : assay::verdict::fail};
    }
    return report_of(std::move(rows));
}

inline std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size()) ++count;
    return count;
}

}  // namespace support
