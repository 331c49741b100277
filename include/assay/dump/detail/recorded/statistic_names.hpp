/// What reports and messages call the recorded statistics.
#pragma once

#include <assay/dump/recorded.hpp>

#include <array>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 11> statistic_names{
    "max",        "min",   "mean",      "l2norm",     "negative count", "positive count",
    "zero count", "count", "NaN count", "-inf count", "+inf count"};

constexpr std::string_view name_of(dump_statistic which) noexcept {
    return statistic_names[static_cast<std::size_t>(which)];
}

/// Those that reports have columns for.
inline constexpr std::array main_statistics{dump_statistic::largest, dump_statistic::smallest, dump_statistic::mean,
                                            dump_statistic::l2norm};

}  // namespace assay::inline ASSAY_ABI::detail
