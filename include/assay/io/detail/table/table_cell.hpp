/// A cell of a table, whether it came from CSV or from a workbook.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// A row lists only the cells that are not blank, from left to right.
struct table_cell {
    std::size_t column = 0;  ///< From 0.
    std::string_view text{};
};

/// "B7", for column 1 and row 7.
inline std::string cell_name(std::size_t column, std::size_t row_number) {
    std::string name = std::to_string(row_number);
    for (++column; column != 0; column /= 26) name.insert(0, 1, static_cast<char>('A' + --column % 26));
    return name;
}

}  // namespace assay::inline ASSAY_ABI::detail
