/// The limits that keep the work on a file of results in proportion to its size.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::results {

inline constexpr std::size_t most_result_columns = 2000;

inline void require_few_columns(std::size_t count, const location& where) {
    if (count <= most_result_columns) return;
    throw error(where, "there are more columns than the limit of " + count_text(most_result_columns));
}

/// Each kind has its own file or table.
inline void require_few_kinds(std::size_t count, const location& where = {}) {
    constexpr std::size_t most_kinds = 500;
    if (count > most_kinds) throw error(where, "there are more kinds than the limit of " + count_text(most_kinds));
}

inline constexpr std::size_t longest_repeated_text = 4096;

/// For text that a file gives once, and each of its rows repeats.
inline void require_short(std::size_t size, std::string_view what, const location& where) {
    if (size <= longest_repeated_text) return;
    throw error(where, concat({what, " is longer than the limit of ", counted(longest_repeated_text, "byte")}));
}

/// Each row has a cell for every column, also for those that only other rows name.
inline void require_dense(std::uint64_t cells, std::uint64_t given, const location& where) {
    constexpr std::uint64_t free_cells = 5'000'000;
    constexpr std::uint64_t most_cells_per_given = 50;
    if (cells <= free_cells || cells <= most_cells_per_given * given) return;
    throw error(where, "the results share so few columns that their table passes the limit of " +
                           count_text(most_cells_per_given) + " cells for each that they fill");
}

}  // namespace assay::inline ASSAY_ABI::detail::results
