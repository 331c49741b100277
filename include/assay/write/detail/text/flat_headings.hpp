/// The headings of a table that holds everything, as CSV and xlsx do.
#pragma once

#include <assay/core/report.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The tags, name, verdict and message, then the job's columns.
inline std::vector<std::string> flat_headings(const report_header& header) {
    std::vector<std::string> headings;
    for (const tag& each : header.tags) {
        const bool taken = header.find_column(each.name) || input_column_name(each.name) != each.name;
        headings.push_back((taken ? "tag." : "") + each.name);
    }
    headings.insert(headings.end(), {"name", "verdict", "message"});
    for (const column& each : header.columns) headings.push_back(each.name);
    return headings;
}

}  // namespace assay::inline ASSAY_ABI::detail
