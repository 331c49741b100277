/// The bodies of tensor/detail/measure/offenders.hpp.
#pragma once

#include <assay/tensor/detail/measure/element_tests.hpp>
#include <assay/tensor/detail/measure/offenders.hpp>
#include <assay/tensor/detail/measure/totals.hpp>

#include <limits>

namespace assay::inline ASSAY_ABI::detail {

template <class Real>
offences quick_offences(const tolerance_test& test, const tensor_block<Real>& groups) noexcept {
    const auto kernel = groups.hints.kernels->of(groups).out_of_tolerance;
    return kernel != nullptr && larger(test.rtol, test.atol) < 1e30 ? kernel(groups, test.rtol, test.atol) : offences{};
}

template <class Real>
offences quick_offences(const ulp_test& test, const tensor_block<Real>& groups) noexcept {
    if (test.type == dtype::f8_e8m0 || test.ulps >= 0x1p53) return {};
    if (is_exact(test.type)) return quick_offences(tolerance_test{0, test.ulps}, groups);
    const auto kernel = groups.hints.kernels->of(groups).too_many_ulps;
    const ulp_grid grid{facts(test.type).digits, least_normal(test.type), static_cast<std::uint64_t>(test.ulps)};
    return kernel != nullptr && grid.digits <= std::numeric_limits<Real>::digits ? kernel(groups, grid) : offences{};
}

/// A kernel's count will do, unless the block may hold the worst offender so far.
template <class Test, class Work>
void add_offenders(offender_metric& found, const Test test, const tensor_block<Work>& next) noexcept {
    if (has_same_sides(next)) return;
    std::size_t done = 0;
    if constexpr (!std::same_as<Work, element>) {
        const std::size_t whole = next.hints.kernels != nullptr ? next.hints.kernels->in_whole_groups(next.size()) : 0;
        const offences quick = whole != 0 ? quick_offences(test, part_of(next, 0, whole)) : offences{};
        if (quick.is_sure && (quick.count == 0 || quick.most_excess <= found.worst_excess)) {
            found.count += quick.count;
            done = whole;
        }
    }
    for (std::size_t i = done; i < next.size(); ++i) {
        if (!is_finite(next.actual[i]) || !is_finite(next.expected[i])) continue;
        const double excess = test.excess(next.actual[i], next.expected[i]);
        if (excess > 0) found.merge({.count = 1, .worst_excess = excess, .worst = next.pair_at(i)});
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
