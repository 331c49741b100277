/// The value of one stored element, from its bytes in this machine's order.
#pragma once

#include <assay/tensor/dtype.hpp>
#include <assay/tensor/element.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace assay::inline ASSAY_ABI::detail {

/// Data in files need not be aligned.
template <class Stored>
Stored load(const std::byte* bytes) noexcept {
    Stored loaded;
    std::memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

inline constexpr std::uint32_t float_nan_bits = 0x7FC0'0000;

/// A sign bit, then an exponent with `Bias`, then `Fraction` bits. Patterns from `FirstSpecial` up are not finite.
/// It has no branch, so that loops over it vectorise, and makes no subnormal float, which a host may flush to zero.
template <unsigned Width, unsigned Fraction, unsigned Bias, std::uint32_t FirstSpecial>
float decode_small_float(std::uint32_t bits) noexcept {
    const std::uint32_t size = bits & ((1U << (Width - 1)) - 1);
    const std::uint32_t shifted = size << (23 - Fraction);
    constexpr float tiny = 1.0F / (1U << (Bias + Fraction - 1));
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<std::int32_t>(size)) * tiny);
    const std::uint32_t is_subnormal = 0U - static_cast<std::uint32_t>(size < (1U << Fraction));
    const std::uint32_t is_special = 0U - static_cast<std::uint32_t>(size >= FirstSpecial);
    const std::uint32_t finite = (subnormal & is_subnormal) | ((shifted + ((127 - Bias) << 23)) & ~is_subnormal);
    return std::bit_cast<float>(finite | (is_special & 0x7F80'0000U) | (bits >> (Width - 1)) << 31);
}

/// These formats have no infinity and no negative zero; its pattern is their NaN.
template <unsigned Fraction, unsigned Bias>
float decode_fnuz(std::uint32_t bits) noexcept {
    return bits == 0x80 ? std::bit_cast<float>(float_nan_bits) : decode_small_float<8, Fraction, Bias, 0x80>(bits);
}

inline float decode_e8m0(std::uint32_t bits) noexcept {
    return std::bit_cast<float>(bits == 0xFF ? float_nan_bits : bits == 0 ? 0x40'0000U : bits << 23);
}

template <class Integer>
element decode_wide_integer(Integer number) noexcept {
    // Both parts are exact in a double, and so is what their sum rounds away.
    const auto low = static_cast<double>(number & 0x7FF);
    const auto high = static_cast<double>(number - (number & 0x7FF));
    const volatile double rounded = high + low;
    const volatile double kept = rounded - high;
    return {rounded, 0, low - kept};
}

/// Returns the narrowest of float, double and element that holds every value of `Type`.
template <dtype Type>
auto decode(const std::byte* bytes) noexcept {
    using enum dtype;
    // clang-format off
    if constexpr (Type == f64) return load<double>(bytes);
    if constexpr (Type == f32 || Type == tf32) return load<float>(bytes);
    if constexpr (Type == f16) return decode_small_float<16, 10, 15, 0x7C00>(load<std::uint16_t>(bytes));
    if constexpr (Type == bf16) return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16);
    if constexpr (Type == f8_e4m3) return decode_small_float<8, 3, 7, 0x7F>(load<std::uint8_t>(bytes));
    if constexpr (Type == f8_e5m2) return decode_small_float<8, 2, 15, 0x7C>(load<std::uint8_t>(bytes));
    if constexpr (Type == f8_e4m3fnuz) return decode_fnuz<3, 8>(load<std::uint8_t>(bytes));
    if constexpr (Type == f8_e5m2fnuz) return decode_fnuz<2, 16>(load<std::uint8_t>(bytes));
    if constexpr (Type == f8_e8m0) return decode_e8m0(load<std::uint8_t>(bytes));
    if constexpr (Type == i8) return static_cast<float>(load<std::int8_t>(bytes));
    if constexpr (Type == u8) return static_cast<float>(load<std::uint8_t>(bytes));
    if constexpr (Type == i16) return static_cast<float>(load<std::int16_t>(bytes));
    if constexpr (Type == u16) return static_cast<float>(load<std::uint16_t>(bytes));
    if constexpr (Type == i32) return static_cast<double>(load<std::int32_t>(bytes));
    if constexpr (Type == u32) return static_cast<double>(load<std::uint32_t>(bytes));
    if constexpr (Type == i64) return decode_wide_integer(load<std::int64_t>(bytes));
    if constexpr (Type == u64) return decode_wide_integer(load<std::uint64_t>(bytes));
    if constexpr (Type == boolean) return static_cast<float>(load<std::uint8_t>(bytes) != 0 ? 1 : 0);
    if constexpr (Type == c64) return element{load<float>(bytes), load<float>(bytes + 4)};
    if constexpr (Type == c128) return element{load<double>(bytes), load<double>(bytes + 8)};
    // clang-format on
}

}  // namespace assay::inline ASSAY_ABI::detail
