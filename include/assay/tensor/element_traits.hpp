/// Tells assay what a C++ type holds. Specialise it for a number type of your own:
///
///     template <> struct assay::element_traits<my_half> {   // has the bits of a type that assay knows
///         static constexpr assay::dtype type = assay::dtype::f16;
///     };
///     template <> struct assay::element_traits<my_fixed> {  // converts, and is judged as precise as `type`
///         static constexpr assay::dtype type = assay::dtype::f16;
///         static double to_double(const my_fixed& number) { return number.raw / 2048.0; }
///     };
#pragma once

#include <assay/tensor/detail/source/number_types.hpp>

#include <concepts>
#include <type_traits>

// The types of CUDA and of Eigen, admitted without their headers.
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
namespace Eigen {
struct half;
struct bfloat16;
}

namespace assay::inline ASSAY_ABI {

/// The raw bits of a `Type`, for formats that C++ lacks: `raw_bits<dtype::bf16>{0x3F80}` is 1.
template <dtype Type>
    requires(detail::facts(Type).size <= 2)
struct raw_bits {
    std::conditional_t<detail::facts(Type).size == 1, unsigned char, unsigned short> bits;
};

template <class Number>
struct element_traits {};

// clang-format off
template <std::integral Integer> struct element_traits<Integer> : detail::has_bits_of<detail::integer_dtype<Integer>()> {};
template <detail::complex_of<float> Complex> struct element_traits<Complex> : detail::has_bits_of<dtype::c64> {};
template <detail::complex_of<double> Complex> struct element_traits<Complex> : detail::has_bits_of<dtype::c128> {};
template <dtype Type> struct element_traits<raw_bits<Type>> : detail::has_bits_of<Type> {};
template <> struct element_traits<float> : detail::has_bits_of<dtype::f32> {};
template <> struct element_traits<double> : detail::has_bits_of<dtype::f64> {};
template <> struct element_traits<::__half> : detail::has_bits_of<dtype::f16> {};
template <> struct element_traits<::__nv_bfloat16> : detail::has_bits_of<dtype::bf16> {};
template <> struct element_traits<::__nv_fp8_e4m3> : detail::has_bits_of<dtype::f8_e4m3> {};
template <> struct element_traits<::__nv_fp8_e5m2> : detail::has_bits_of<dtype::f8_e5m2> {};
// These are partial specialisations, so that one which a user has already written still compiles, and wins.
template <std::same_as<::Eigen::half> Number> struct element_traits<Number> : detail::has_bits_of<dtype::f16> {};
template <std::same_as<::Eigen::bfloat16> Number> struct element_traits<Number> : detail::has_bits_of<dtype::bf16> {};
// The types of <stdfloat>. std::float16_t is _Float16.
#if defined(__STDCPP_BFLOAT16_T__)
template <std::same_as<decltype(0.0bf16)> Number> struct element_traits<Number> : detail::has_bits_of<dtype::bf16> {};
#endif
#if defined(__STDCPP_FLOAT32_T__) && defined(__STDCPP_FLOAT64_T__)
template <std::same_as<decltype(0.0f32)> Number> struct element_traits<Number> : detail::has_bits_of<dtype::f32> {};
template <std::same_as<decltype(0.0f64)> Number> struct element_traits<Number> : detail::has_bits_of<dtype::f64> {};
#endif
// Off x86, g++ 12 describes _Float16 but has it only in C.
#if defined(__FLT16_MANT_DIG__) && !defined(__CUDACC__) && (defined(__clang__) || defined(__SSE2__) || __GNUC__ >= 13)
__extension__ template <> struct element_traits<_Float16> : detail::has_bits_of<dtype::f16> {};
#endif
// clang-format on

namespace detail {
template <class Number>
concept converts_itself = requires(const Number& number) {
    { element_traits<Number>::to_double(number) } -> std::convertible_to<double>;
};
}  // namespace detail

template <class Number>
concept tensor_element = requires {
    { element_traits<Number>::type } -> std::convertible_to<dtype>;
} && (detail::converts_itself<Number> || sizeof(Number) == detail::facts(element_traits<Number>::type).size);

}  // namespace assay::inline ASSAY_ABI
