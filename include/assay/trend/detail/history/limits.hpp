/// How large a history may be. Gaps take no room in a file but do in memory, so its size alone is no bound.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/error.hpp>

#include <cstddef>
#include <string>

namespace assay::inline ASSAY_ABI::detail::trend {

inline constexpr std::size_t most_runs = 2'000'000;
inline constexpr std::size_t most_series = 1'000'000;
inline constexpr std::size_t most_history_cells = 50'000'000;
inline constexpr std::size_t longest_label = 4096;  ///< In bytes, also of a series' name.

inline void require_within_limits(std::size_t runs, std::size_t series, const std::string& source) {
    const auto refuse = [&](const std::string& limit) {
        throw error({source}, "the history is past the limit of " + limit);
    };
    if (runs > most_runs) refuse(counted(most_runs, "row"));
    if (series > most_series) refuse(count_text(most_series) + " series");
    if (runs * series > most_history_cells) refuse(counted(most_history_cells, "cell"));
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
