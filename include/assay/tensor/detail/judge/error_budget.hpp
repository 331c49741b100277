/// How much error a tensor may hold.
#pragma once

#include <assay/core/version.hpp>

#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

struct error_budget {
    double rel_l2 = 0;
    double peak = 0;  ///< What one element may be off by, over the largest magnitude, however quiet the others are.
    double gain = rel_l2;  ///< The part of rel_l2 that may be a common factor. Rounding is mostly unbiased.
    double typical_row = 2 * rel_l2;
    double worst_row = 16 * rel_l2;
};

/// Below this a tensor's error is one draw rather than an average, and the tensor is likely the result of a long sum.
inline constexpr std::uint64_t many_elements = 16;

}  // namespace assay::inline ASSAY_ABI::detail
