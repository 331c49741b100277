/// Arithmetic that takes a float, a double or an element alike.
#pragma once

#include <assay/core/detail/float_bits.hpp>
#include <assay/tensor/element.hpp>

#include <cmath>

namespace assay::inline ASSAY_ABI::detail {

// Not std::max: a host may have made that a macro, and <algorithm> is slow to compile.
template <class Number>
constexpr Number larger(Number a, Number b) noexcept {
    return a < b ? b : a;
}

template <class Number>
constexpr Number smaller(Number a, Number b) noexcept {
    return b < a ? b : a;
}

constexpr double real_part(double number) noexcept { return number; }
constexpr double real_part(const element& number) noexcept { return number.real; }

inline bool is_finite(const element& number) noexcept { return is_finite(number.real) && is_finite(number.imag); }
inline bool is_nan(const element& number) noexcept { return is_nan(number.real) || is_nan(number.imag); }

/// Both have a NaN, or both have the same infinite parts.
inline bool same_nonfinite(const element& a, const element& b) noexcept {
    const auto same = [](double x, double y) { return is_finite(x) && is_finite(y) ? x == y : same_nonfinite(x, y); };
    return is_nan(a) || is_nan(b) ? is_nan(a) && is_nan(b) : same(a.real, b.real) && same(a.imag, b.imag);
}

inline double magnitude(double number) noexcept { return std::abs(number); }
inline double magnitude(const element& number) noexcept {
    return number.imag == 0 ? std::abs(number.real) : std::hypot(number.real, number.imag);
}

inline double distance(double a, double b) noexcept { return std::abs(a - b); }
inline double distance(const element& a, const element& b) noexcept {
    // Volatile, or -ffast-math would regroup the sum and lose the rests.
    const volatile double rounded = a.real - b.real;
    return magnitude(element{rounded + (a.rest - b.rest), a.imag - b.imag});
}

}  // namespace assay::inline ASSAY_ABI::detail
