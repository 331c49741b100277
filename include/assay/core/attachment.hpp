/// What a row or a summary may carry besides its cells. A writer draws what it can and ignores the rest.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Values along the report's axis (see report_header).
struct series {
    std::vector<double> values{};       ///< NaN is a gap.
    std::vector<std::int64_t> marks{};  ///< Positions in `values` to point out, such as change points.
    std::string unit{};

    friend bool operator==(const series&, const series&) = default;
};

/// A heat map. One of a single row is drawn as bars.
struct grid {
    std::size_t columns = 0;
    std::vector<double> values{};  ///< Row by row.
    std::string row_label{};       ///< What runs down the map, and what across.
    std::string column_label{};
    std::size_t rows_per_cell = 1;  ///< Above 1 when the map has been shrunk.
    std::size_t columns_per_cell = 1;

    friend bool operator==(const grid&, const grid&) = default;
};

struct histogram {
    std::vector<std::string> labels{};  ///< One for each count.
    std::vector<std::int64_t> counts{};

    friend bool operator==(const histogram&, const histogram&) = default;
};

enum class line_mark { none, good, bad, muted };

struct annotated_line {
    std::string label{};  ///< Stands in the margin: a line number, "expected", "log:12".
    std::string text{};
    line_mark mark = line_mark::none;

    friend bool operator==(const annotated_line&, const annotated_line&) = default;
};

struct annotated_text {
    std::vector<annotated_line> lines{};
    bool listing = false;  ///< A whole file rather than a few lines of evidence: terminals and comments leave it out.

    friend bool operator==(const annotated_text&, const annotated_text&) = default;
};

struct attachment {
    std::string title{};
    std::variant<series, grid, histogram, annotated_text> content{};

    friend bool operator==(const attachment&, const attachment&) = default;
};

}  // namespace assay::inline ASSAY_ABI
