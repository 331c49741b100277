/// How large a history may be. Gaps take no room in a file but do in memory, so its size alone is no bound.
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/number_text.hpp>

#include <cstddef>
#include <string>

namespace assay::inline ASSAY_ABI::detail::trend {

inline constexpr std::size_t most_runs = 2'000'000;
inline constexpr std::size_t most_series = 1'000'000;
inline constexpr std::size_t most_history_cells = 50'000'000;
inline constexpr std::size_t longest_label = 4096;  ///< In bytes, also of a series' name.
/// Of all labels of a history, and of all names that a report gives. Both can repeat one long text many times.
inline constexpr std::size_t most_name_bytes = std::size_t{128} << 20;

inline void require_labels_within_limit(std::size_t bytes, const std::string& source) {
    if (bytes <= most_name_bytes) return;
    throw error({source}, "the history is past the limit of " + count_text(most_name_bytes >> 20) + " MiB of labels");
}

inline void require_within_limits(std::size_t runs, std::size_t series, const std::string& source) {
    const auto refuse = [&](const std::string& limit) {
        throw error({source}, "the history is past the limit of " + limit);
    };
    if (runs > most_runs) refuse(counted(most_runs, "row"));
    if (series > most_series) refuse(count_text(most_series) + " series");
    if (runs * series > most_history_cells) refuse(counted(most_history_cells, "cell"));
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
