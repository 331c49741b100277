/// Tests of one pair of finite elements. Each has `excess(a, e)`, which is above zero for an offender.
#pragma once

#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/dtype.hpp>

#include <cmath>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

struct tolerance_test {
    double rtol = 0;
    double atol = 0;

    [[nodiscard]] double allowed(double size) const noexcept { return atol + rtol * size; }

    template <class Work>
    [[nodiscard]] double excess(const Work& a, const Work& e) const noexcept {
        return distance(a, e) - allowed(magnitude(e));
    }
};

inline double least_normal(dtype type) noexcept {
    return facts(type).tiny * static_cast<double>(1ULL << (facts(type).digits - 1));
}

/// Where `number`, rounded to `type`, stands among that type's values, counted from zero.
inline std::int64_t ordinal_in(dtype type, double number) noexcept {
    const dtype_facts& format = facts(type);
    std::uint64_t steps = 0;
    if (std::abs(number) < least_normal(type)) {
        steps = static_cast<std::uint64_t>(std::nearbyint(std::abs(number) / format.tiny));
    } else {
        const int dropped = 53 - format.digits;
        steps = magnitude_bits(number) - bits_of(least_normal(type)) + (std::uint64_t{1} << 52);
        if (dropped != 0) steps = (steps + (std::uint64_t{1} << (dropped - 1)) - 1 + (steps >> dropped & 1)) >> dropped;
    }
    return number < 0 ? -static_cast<std::int64_t>(steps) : static_cast<std::int64_t>(steps);
}

struct ulp_test {
    dtype type = dtype::f32;
    double ulps = 0;

    template <class Work>
    [[nodiscard]] double excess(const Work& a, const Work& e) const noexcept {
        // The values of e8m0 are the powers of two.
        if (type == dtype::f8_e8m0) return std::abs(std::log2(magnitude(a) / magnitude(e))) - ulps;
        if (is_exact(type)) return distance(a, e) - ulps;
        const element x = element{a};
        const element y = element{e};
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
