/// Finds the series that a user names.
#pragma once

#include <assay/io/detail/table/csv_reader.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

/// The position of a series' name, in any letter case; the error lists what there is.
inline std::size_t find_series(const std::vector<std::string>& names, std::string_view wanted,
                               const std::string& source) {
    if (const auto found = find_heading(names, wanted)) return *found;
    constexpr std::size_t most_listed = 12;
    const std::span listed(names.data(), (std::min)(names.size(), most_listed));
    throw error({source}, "there is no series " + in_quotes(wanted) + "; there are " + join(listed, ", ") +
                              (names.size() > most_listed ? ", ..." : ""));
}

/// A command line splits a name such as `sort<int, 2>` at its comma. This puts such pieces together again.
inline std::vector<std::string> rejoined(std::span<const std::string> wanted, const std::vector<std::string>& names) {
    constexpr std::size_t most_pieces = 256;
    std::vector<std::string> whole;
    while (!wanted.empty()) {
        const std::size_t reach = (std::min)(wanted.size(), most_pieces);
        std::size_t pieces = 1;
        while (pieces <= reach && !find_heading(names, join(wanted.first(pieces), ","))) ++pieces;
        if (pieces > reach) pieces = 1;
        whole.push_back(join(wanted.first(pieces), ","));
        wanted = wanted.subspan(pieces);
    }
    return whole;
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
