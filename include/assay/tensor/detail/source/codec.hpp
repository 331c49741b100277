/// Widens runs of stored elements to a type that metrics work in: float, double or element.
#pragma once

#include <assay/tensor/detail/measure/simd.hpp>
#include <assay/tensor/detail/source/decode.hpp>
#include <assay/tensor/element_traits.hpp>

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Returns `count` values: in `buffer`, or in place when they need no change.
template <class Work>
using widener = const Work* (*)(const std::byte* bytes, std::size_t count, Work* buffer, instruction_set instructions);

struct codec {
    dtype type;
    std::size_t size;
    std::size_t work_size;      ///< Of the narrowest working type that is exact.
    widener<float> to_float;    ///< Null unless float is exact.
    widener<double> to_double;  ///< Keeps only the rounded real part of an element.
    widener<element> to_element;
    bool converts = true;         ///< A user's type, whose bytes are not those of `type`.
    const codec* part = nullptr;  ///< Of a complex type's real and imaginary parts.

    template <class Work>
    [[nodiscard]] widener<Work> to() const noexcept {
        if constexpr (std::same_as<Work, float>) return to_float;
        if constexpr (std::same_as<Work, double>) return to_double;
        if constexpr (std::same_as<Work, element>) return to_element;
    }
};

template <dtype Type>
struct known_format {
    static constexpr dtype type = Type;
    static constexpr std::size_t size = facts(Type).size;
    static auto value_at(const std::byte* bytes) noexcept { return decode<Type>(bytes); }
};

template <class Number>
struct user_format {
    static constexpr dtype type = element_traits<Number>::type;
    static constexpr std::size_t size = sizeof(Number);
    static double value_at(const std::byte* bytes) {
        return element_traits<Number>::to_double(*reinterpret_cast<const Number*>(bytes));
    }
};

template <class Number>
using format_of =
    std::conditional_t<converts_itself<Number>, user_format<Number>, known_format<element_traits<Number>::type>>;

template <class Format>
using work_type = decltype(Format::value_at(nullptr));

template <class Work, class Value>
Work as_work(const Value& decoded) noexcept {
    if constexpr (std::same_as<Work, element>) {
        return as_element(decoded);
    } else if constexpr (std::same_as<Value, element>) {
        return decoded.real;
    } else {
        return decoded;
    }
}

#if ASSAY_DETAIL_AVX2
/// Returns how many it did: all but the last few.
template <dtype Type>
ASSAY_DETAIL_TARGET_AVX2 std::size_t widen_halves_avx2(const std::byte* bytes, std::size_t count,
                                                       float* buffer) noexcept {
    using halves = short __attribute__((vector_size(16)));
    using words = unsigned __attribute__((vector_size(32)));
    constexpr std::size_t lanes = 8;
    std::size_t done = 0;
    for (; done + lanes <= count; done += lanes) {
        halves narrow;
        words wide;
        std::memcpy(&narrow, bytes + 2 * done, sizeof narrow);
        // One instruction each, without <immintrin.h>, which would double the cost of including assay.
        if constexpr (Type == dtype::f16) {
            __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));
        } else {
            __asm__("vpmovzxwd {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));
            wide <<= 16;
        }
        std::memcpy(buffer + done, &wide, sizeof wide);
    }
    return done;
}
#endif

template <class Format, class Work>
const Work* widen(const std::byte* __restrict bytes, std::size_t count, Work* __restrict buffer,
                  [[maybe_unused]] instruction_set instructions) {
    if constexpr ((std::same_as<Format, known_format<dtype::f32>> && std::same_as<Work, float>) ||
                  (std::same_as<Format, known_format<dtype::f64>> && std::same_as<Work, double>)) {
        if (reinterpret_cast<std::uintptr_t>(bytes) % alignof(Work) == 0) return reinterpret_cast<const Work*>(bytes);
    }
    std::size_t done = 0;
#if ASSAY_DETAIL_AVX2
    if constexpr (std::same_as<Work, float> && (Format::type == dtype::f16 || Format::type == dtype::bf16)) {
        if (instructions == instruction_set::avx2) done = widen_halves_avx2<Format::type>(bytes, count, buffer);
    }
#endif
    // At -O2 GCC vectorises only loops of a known length.
    constexpr std::size_t stride = 16;
    for (; !std::same_as<Work, element> && done + stride <= count; done += stride) {
        for (std::size_t i = 0; i < stride; ++i) {
            buffer[done + i] = as_work<Work>(Format::value_at(bytes + (done + i) * Format::size));
        }
    }
    for (; done < count; ++done) buffer[done] = as_work<Work>(Format::value_at(bytes + done * Format::size));
    return buffer;
}

template <class Format>
constexpr codec make_codec(const codec* part = nullptr) noexcept {
    codec made{Format::type, Format::size,          sizeof(work_type<Format>),
               nullptr,      widen<Format, double>, widen<Format, element>};
    if constexpr (std::same_as<work_type<Format>, float>) made.to_float = widen<Format, float>;
    made.converts = !std::same_as<Format, known_format<Format::type>>;
    made.part = part;
    return made;
}

template <class Format>
inline constexpr codec codec_of = make_codec<Format>();

template <dtype Type>
    requires(is_complex(Type))
inline constexpr codec codec_of<known_format<Type>> =
    make_codec<known_format<Type>>(&codec_of<known_format<Type == dtype::c64 ? dtype::f32 : dtype::f64>>);

/// For a type known only at run time. It is a template so that only callers pay for compiling every format.
template <std::size_t Count = all_dtype_facts.size()>
const codec& codec_for(dtype type) noexcept {
    static constexpr auto all = []<std::size_t... Index>(std::index_sequence<Index...>) {
        return std::array{&codec_of<known_format<static_cast<dtype>(Index)>>...};
    }(std::make_index_sequence<Count>());
    return *all[static_cast<std::size_t>(type)];
}

}  // namespace assay::inline ASSAY_ABI::detail
