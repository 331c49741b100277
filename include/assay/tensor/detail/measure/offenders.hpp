/// Finds the elements that are out of a tolerance, or too many units in the last place apart.
#pragma once

#include <assay/tensor/detail/measure/totals.hpp>
#include <assay/tensor/dtype.hpp>
#include <assay/tensor/metric.hpp>

#include <cmath>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

/// Counts the finite pairs that a `Test` finds wanting, and keeps the first of the worst.
/// A test has `excess(a, e)`, above zero for an offender, and a quicker `surely_fine(a, e)` that may say false in vain.
template <class Test>
struct offender_metric {
    Test test;
    std::uint64_t count = 0;
    double worst_excess = 0;
    element_pair worst{};

    template <class Work>
    void add(const tensor_block<Work>& next) noexcept {
        constexpr std::size_t stride = 32;
        for (std::size_t first = 0; first < next.size(); first += stride) {
            if constexpr (!std::same_as<Work, element>) {
                if (first + stride <= next.size() && all_fine<stride>(&next.actual[first], &next.expected[first]))
                    continue;
            }
            for (std::size_t i = first; i < smaller(first + stride, next.size()); ++i) {
                if (!is_finite(next.actual[i]) || !is_finite(next.expected[i])) continue;
                const double excess = test.excess(next.actual[i], next.expected[i]);
                if (excess > 0) merge({test, 1, excess, next.pair_at(i)});
            }
        }
    }

    void merge(const offender_metric& later) noexcept {
        count += later.count;
        if (later.worst_excess <= worst_excess) return;
        worst_excess = later.worst_excess;
        worst = later.worst;
    }

private:
    template <std::size_t Count, class Real>
    bool all_fine(const Real* actual, const Real* expected) const noexcept {
        unsigned doubtful = 0;  // Without an early exit this loop vectorises.
        for (std::size_t i = 0; i < Count; ++i) doubtful |= test.surely_fine(actual[i], expected[i]) ? 0U : 1U;
        return doubtful == 0;
    }
};

struct tolerance_test {
    double rtol = 0;
    double atol = 0;

    [[nodiscard]] double allowed(double size) const noexcept { return atol + rtol * size; }

    template <class Real>
    [[nodiscard]] bool surely_fine(Real a, Real e) const noexcept {
        constexpr double margin = 0.999;  // Covers the rounding of this sum in float.
        return std::abs(a - e) <= static_cast<Real>(margin * atol) + static_cast<Real>(margin * rtol) * std::abs(e);
    }

    template <class Work>
    [[nodiscard]] double excess(const Work& a, const Work& e) const noexcept {
        return distance(a, e) - allowed(magnitude(e));
    }
};

/// Where `number`, rounded to `type`, stands among that type's values, counted from zero.
inline std::int64_t ordinal_in(dtype type, double number) noexcept {
    const dtype_facts& format = facts(type);
    const double least_normal = format.tiny * static_cast<double>(1ULL << (format.digits - 1));
    std::uint64_t steps = 0;
    if (std::abs(number) < least_normal) {
        steps = static_cast<std::uint64_t>(std::nearbyint(std::abs(number) / format.tiny));
    } else {
        const int dropped = 53 - format.digits;
        steps = magnitude_bits(number) - bits_of(least_normal) + (std::uint64_t{1} << 52);
        if (dropped != 0) steps = (steps + (std::uint64_t{1} << (dropped - 1)) - 1 + (steps >> dropped & 1)) >> dropped;
    }
    return number < 0 ? -static_cast<std::int64_t>(steps) : static_cast<std::int64_t>(steps);
}

struct ulp_test {
    dtype type = dtype::f32;
    double ulps = 0;

    template <class Real>
    [[nodiscard]] bool surely_fine(Real a, Real e) const noexcept {
        // One unit in the last place is at least a unit roundoff of the value; half of that is safe across binades.
        return std::abs(a - e) <=
               static_cast<Real>((ulps > 1 ? ulps - 1 : 0) * smaller(unit_roundoff(type), 0.5 / ulps) / 2) *
                   std::abs(e);
    }

    template <class Work>
    [[nodiscard]] double excess(const Work& a, const Work& e) const noexcept {
        if (is_exact(type)) return distance(a, e) - ulps;
        const element x = as_element(a);
        const element y = as_element(e);
        return larger(steps_between(x.real, y.real), x.imag == y.imag ? 0 : steps_between(x.imag, y.imag)) - ulps;
    }

private:
    [[nodiscard]] double steps_between(double a, double b) const noexcept {
        const std::int64_t x = ordinal_in(type, a);
        const std::int64_t y = ordinal_in(type, b);
        return static_cast<double>(static_cast<std::uint64_t>(larger(x, y)) -
                                   static_cast<std::uint64_t>(smaller(x, y)));
    }
};

/// PyTorch's defaults.
constexpr tolerance_test default_tolerance(dtype precision) noexcept {
    switch (facts(precision).digits) {
        case 53: return {1e-7, 1e-7};
        case 24: return {1.3e-6, 1e-5};
        case 11: return {1e-3, 1e-5};
        case 8: return {1.6e-2, 1e-5};
        default: return {0, 0};
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
