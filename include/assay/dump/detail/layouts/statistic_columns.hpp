/// The columns of MindSpore's statistic.csv, and the spellings of their cells.
#pragma once

#include <assay/dump/recorded.hpp>
#include <assay/io/detail/table/csv_reader.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Where each field is in a row.
struct statistic_columns {
    using position = std::optional<std::size_t>;

    std::vector<std::string> headings;
    position name = find("Op Name");
    position io = find("IO") ? find("IO") : find("Input/Output");
    position slot = find("Slot");
    position task = find("Task ID");
    position stream = find("Stream ID");
    position timestamp = find("Timestamp");
    position type = find("Data Type");
    position shape = find("Shape");
    std::vector<std::pair<dump_statistic, std::size_t>> figures = find_figures();
    std::array<position, 3> checksums{find("MD5"), find("MD5 Value"), find("SHA1")};

    [[nodiscard]] position find(std::string_view heading) const { return find_heading(headings, heading); }

    [[nodiscard]] std::vector<std::pair<dump_statistic, std::size_t>> find_figures() const {
        // In the order of the enumeration. The two "Zero Count"s with a sign count the elements below and above zero.
        constexpr std::array known{"Max Value",           "Min Value",           "Avg Value",         "L2Norm Value",
                                   "Negative Zero Count", "Positive Zero Count", "Zero Count",        "Count",
                                   "NaN Count",           "Negative Inf Count",  "Positive Inf Count"};
        std::vector<std::pair<dump_statistic, std::size_t>> found;
        for (std::size_t i = 0; i < known.size(); ++i) {
            if (const position at = find(known[i])) found.emplace_back(static_cast<dump_statistic>(i), *at);
        }
        return found;
    }
};

/// "(2,3)", "(4096)", "()" or adump's "2x3"; also "-4096", which is what a spreadsheet makes of "(4096)".
inline bool parse_recorded_shape(std::string_view text, extents& shape) {
    if (text.starts_with('-')) {
        text.remove_prefix(1);
    } else if ((text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'))) {
        text = trim(text.substr(1, text.size() - 2));
    } else if (text.empty()) {
        return false;
    }
    shape.reserve(text.empty() ? 0 : static_cast<std::size_t>(std::count(text.begin(), text.end(), ',')) + 1);
    while (!text.empty()) {
        const std::size_t end = (std::min)(text.find_first_of(",x"), text.size());
        const auto extent = parse_integer(text.substr(0, end));
        if (!extent || *extent < 0) return false;
        shape.push_back(*extent);
        text.remove_prefix((std::min)(end + 1, text.size()));
    }
    return true;
}

/// "3" for the "3.0" or "3,00" that a spreadsheet or pandas makes of it. Other text stays as it is.
constexpr std::string_view without_zero_fraction(std::string_view text) noexcept {
    const std::size_t point = skip_digits(text, 0);
    const bool has_fraction = point != 0 && point < text.size() && (text[point] == '.' || text[point] == ',');
    return has_fraction && text.find_first_not_of('0', point + 1) == std::string_view::npos ? text.substr(0, point)
                                                                                            : text;
}

}  // namespace assay::inline ASSAY_ABI::detail
