/// The kernels of each instruction set. The choice is made at run time, so users need no compiler flags.
#pragma once

#include <assay/tensor/detail/measure/vector_kernels.hpp>

#include <array>
#include <cstring>
#include <span>

namespace assay::inline ASSAY_ABI::detail {

#if defined(ASSAY_DETAIL_VECTORS)
/// With no instructions beyond those that the compiler was told of.
template <std::size_t Bytes>
constexpr kernel_set portable_kernels(std::size_t group) noexcept {
    return {
        "portable",
        group,
        [](const tensor_block<float>& next) noexcept { return vector_totals<Bytes>(next); },
        [](const tensor_block<double>& next) noexcept { return vector_totals<Bytes>(next); },
        [](const tensor_block<float>& next) noexcept { return vector_squares<Bytes>(next); },
        [](const tensor_block<double>& next) noexcept { return vector_squares<Bytes>(next); },
        [](const tensor_block<double>& next, straight_line line) noexcept { return vector_misfit<Bytes>(next, line); }};
}

inline constexpr kernel_set baseline_kernels = portable_kernels<16>(8);
#else
inline constexpr kernel_set baseline_kernels{"portable"};
#endif

// GCC on Windows does not align the stack for 32-byte vectors.
#if defined(ASSAY_DETAIL_VECTORS) && defined(__x86_64__) && !defined(_WIN32)
#define ASSAY_DETAIL_AVX2 __attribute__((target("avx2,fma,f16c")))

template <class Real>
ASSAY_DETAIL_AVX2 kernel_totals avx2_totals(const tensor_block<Real>& next) noexcept {
    return vector_totals<32>(next);
}

template <class Real>
ASSAY_DETAIL_AVX2 square_sums avx2_squares(const tensor_block<Real>& next) noexcept {
    return vector_squares<32>(next);
}

ASSAY_DETAIL_AVX2 inline misfit avx2_misfit(const tensor_block<double>& next, straight_line line) noexcept {
    return vector_misfit<32>(next, line);
}

template <bool IsFloat16>
ASSAY_DETAIL_AVX2 void avx2_widen(const std::byte* bytes, std::size_t count, float* widened) noexcept {
    using halves = short __attribute__((vector_size(16)));
    using words = unsigned __attribute__((vector_size(32)));
    for (std::size_t done = 0; done < count; done += 8) {
        halves narrow;
        words wide;
        std::memcpy(&narrow, bytes + 2 * done, sizeof narrow);
        // One instruction each, without <immintrin.h>, which would double the cost of including assay.
        if constexpr (IsFloat16) {
            __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));
        } else {
            __asm__("vpmovzxwd {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));
            wide <<= 16;
        }
        std::memcpy(widened + done, &wide, sizeof wide);
    }
}

inline constexpr std::array kernel_table{
    baseline_kernels, kernel_set{"avx2", 8, avx2_totals<float>, avx2_totals<double>, avx2_squares<float>,
                                 avx2_squares<double>, avx2_misfit, avx2_widen<true>, avx2_widen<false>}};

/// Those that this processor can run, slowest first.
inline std::span<const kernel_set> usable_kernels() noexcept {
    // Clang 16 cannot ask for F16C, which every processor with AVX2 and FMA has.
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    return std::span(kernel_table).first(has_avx2 ? 2 : 1);
}
#else
inline std::span<const kernel_set> usable_kernels() noexcept { return {&baseline_kernels, 1}; }
#endif

inline const kernel_set& best_kernels() noexcept { return usable_kernels().back(); }

}  // namespace assay::inline ASSAY_ABI::detail
