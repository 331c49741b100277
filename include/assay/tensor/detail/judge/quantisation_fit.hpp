/// How a pair's error stands to the steps between the values that its quantised side can hold.
#pragma once

#include <assay/tensor/element.hpp>

#include <string>

namespace assay::inline ASSAY_ABI::detail {

struct quantisation_fit {
    std::string formats{};
    double usual_noise = 0;  ///< The rel_l2 that they leave in Gaussian data.
    double noise_norm = 0;   ///< The norm of the error that rounding to these steps should leave.
    element_pair worst{};    ///< The element that is furthest off for its step.
    double worst_limit = 0;
    double excess = 0;         ///< The most that an element is over its limit by.
    double gain_error = 0;     ///< How far the common factor is from 1.
    bool is_unbiased = false;  ///< That was measured against the other side as the format rounds it.
    bool is_weighted = false;  ///< Then `worst` counts only among many that are over their limits.
};

}  // namespace assay::inline ASSAY_ABI::detail
