/// Tests for non-finite values that read the bits, so that they hold under a host's -ffast-math.
#pragma once

#include <assay/core/version.hpp>

#include <bit>
#include <cstdint>
#include <limits>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr double quiet_nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr std::uint64_t infinity_bits = 0x7FF0'0000'0000'0000;

inline std::uint64_t bits_of(double number) noexcept {
    auto bits = std::bit_cast<std::uint64_t>(number);
#if defined(__GNUC__) && __FINITE_MATH_ONLY__
    // Hides where the bits came from. Otherwise the optimiser assumes that they are not a NaN's.
    __asm__("" : "+r"(bits));
#endif
    return bits;
}

inline std::uint64_t magnitude_bits(double number) noexcept { return bits_of(number) & (~std::uint64_t{0} >> 1); }
inline bool is_finite(double number) noexcept { return magnitude_bits(number) < infinity_bits; }
inline bool is_infinite(double number) noexcept { return magnitude_bits(number) == infinity_bits; }
inline bool is_nan(double number) noexcept { return magnitude_bits(number) > infinity_bits; }
inline bool has_sign_bit(double number) noexcept { return (bits_of(number) >> 63) != 0; }

/// Both NaN, or infinities of one sign.
inline bool same_nonfinite(double a, double b) noexcept {
    return (is_nan(a) && is_nan(b)) || (is_infinite(a) && bits_of(a) == bits_of(b));
}

}  // namespace assay::inline ASSAY_ABI::detail
