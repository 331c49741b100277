/// What the built-in element_traits are made of.
#pragma once

#include <assay/tensor/dtype.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <type_traits>

namespace assay::inline ASSAY_ABI::detail {

template <dtype Type>
struct has_bits_of {
    static constexpr dtype type = Type;
};

template <std::integral Integer>
constexpr dtype integer_dtype() noexcept {
    constexpr std::array signed_types{dtype::i8, dtype::i16, dtype::i32, dtype::i64};
    constexpr std::array unsigned_types{dtype::u8, dtype::u16, dtype::u32, dtype::u64};
    if (std::same_as<Integer, bool>) return dtype::boolean;
    return (std::is_signed_v<Integer> ? signed_types : unsigned_types).at(std::countr_zero(sizeof(Integer)));
}

/// std::complex and its look-alikes, recognized without the cost of <complex>.
template <class Number, class Part>
concept complex_of = sizeof(Number) == 2 * sizeof(Part) && requires(const Number number) {
    { number.real() } -> std::same_as<Part>;
    { number.imag() } -> std::same_as<Part>;
};

}  // namespace assay::inline ASSAY_ABI::detail
