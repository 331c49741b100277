/// The bodies of tensor/detail/measure/offenders.hpp.
#pragma once

#include <assay/tensor/detail/measure/element_tests.hpp>
#include <assay/tensor/detail/measure/offenders.hpp>

namespace assay::inline ASSAY_ABI::detail {

template <std::size_t Count, class Test, class Real>
bool all_surely_fine(const Test& test, const Real* actual, const Real* expected) noexcept {
    unsigned doubtful = 0;  // Without an early exit this loop vectorises.
    for (std::size_t i = 0; i < Count; ++i) doubtful |= test.surely_fine(actual[i], expected[i]) ? 0U : 1U;
    return doubtful == 0;
}

template <class Test, class Work>
void add_offenders(offender_metric& found, const Test test, const tensor_block<Work>& next) noexcept {
    constexpr std::size_t stride = 32;
    for (std::size_t first = 0; first < next.size(); first += stride) {
        if constexpr (!std::same_as<Work, element>) {
            if (first + stride <= next.size() &&
                all_surely_fine<stride>(test, &next.actual[first], &next.expected[first]))
                continue;
        }
        for (std::size_t i = first; i < smaller(first + stride, next.size()); ++i) {
            if (!is_finite(next.actual[i]) || !is_finite(next.expected[i])) continue;
            const double excess = test.excess(next.actual[i], next.expected[i]);
            if (excess > 0) found.merge({.count = 1, .worst_excess = excess, .worst = next.pair_at(i)});
        }
    }
}

template <class Work>
void add_offenders(offender_metric& found, const tensor_block<Work>& next) noexcept {
    if (found.ulps_of) return add_offenders(found, ulp_test{*found.ulps_of, found.ulps}, next);
    add_offenders(found, tolerance_test{found.rtol, found.atol}, next);
}

ASSAY_API void offender_metric::add(const tensor_block<float>& next) noexcept { add_offenders(*this, next); }
ASSAY_API void offender_metric::add(const tensor_block<double>& next) noexcept { add_offenders(*this, next); }
ASSAY_API void offender_metric::add(const tensor_block<element>& next) noexcept { add_offenders(*this, next); }

}  // namespace assay::inline ASSAY_ABI::detail
