/// The kernels of each instruction set. The choice is made at run time, so users need no compiler flags.
#pragma once

#include <assay/tensor/detail/fingerprint/sketch_kernel.hpp>
#include <assay/tensor/detail/measure/offence_kernels.hpp>
#include <assay/tensor/detail/measure/vector_kernels.hpp>

#include <array>
#include <cstring>
#include <span>

namespace assay::inline ASSAY_ABI::detail {

#if defined(ASSAY_DETAIL_VECTORS)
template <class Set, class Real>
constexpr typed_kernels<Real> typed_kernels_of() noexcept {
    return {Set::template run<totals_kernel>, Set::template run<error_search_kernel>, Set::template run<squares_kernel>,
            Set::template run<tolerance_kernel>, Set::template run<ulp_kernel>};
}

/// A `Set` has a width, and a function into which any kernel is inlined to be compiled with its instructions.
template <class Set>
constexpr kernel_set kernels_of(std::string_view name) noexcept {
    kernel_set made{name,
                    Set::bytes / sizeof(float),
                    typed_kernels_of<Set, float>(),
                    typed_kernels_of<Set, double>(),
                    Set::template run<misfit_kernel>,
                    Set::template run<sketch_kernel>};
    if constexpr (requires { Set::template widen<true>; }) {
        made.widen_f16 = Set::template widen<true>;
        made.widen_bf16 = Set::template widen<false>;
    }
    return made;
}

/// With no instructions beyond those that the compiler was told of.
struct portable_set {
    static constexpr std::size_t bytes = 16;

    template <class Kernel, class Result, class... Arguments>
    static Result run(Arguments... arguments) noexcept {
        return Kernel::template run<bytes>(arguments...);
    }
};

inline constexpr kernel_set baseline_kernels = kernels_of<portable_set>("portable");
#else
inline constexpr kernel_set baseline_kernels{"portable"};
#endif

// GCC on Windows does not align the stack for wide vectors.
#if defined(ASSAY_DETAIL_VECTORS) && defined(__x86_64__) && !defined(_WIN32)

// Widening is one instruction, written out because <immintrin.h> would double the cost of including assay.
#define ASSAY_DETAIL_X86_SET(set, width, features)                                                      \
    struct set {                                                                                        \
        static constexpr std::size_t bytes = width;                                                     \
                                                                                                        \
        template <class Kernel, class Result, class... Arguments>                                       \
        __attribute__((target(features))) static Result run(Arguments... arguments) noexcept {          \
            return Kernel::template run<bytes>(arguments...);                                           \
        }                                                                                               \
                                                                                                        \
        template <bool IsFloat16>                                                                       \
        __attribute__((target(features))) static void widen(const std::byte* halves, std::size_t count, \
                                                            float* widened) noexcept {                  \
            for (std::size_t done = 0; done < count; done += bytes / sizeof(float)) {                   \
                vectors<float, bytes / 2>::unsigned_mask narrow;                                        \
                vectors<float, bytes>::unsigned_mask wide;                                              \
                std::memcpy(&narrow, halves + 2 * done, sizeof narrow);                                 \
                if constexpr (IsFloat16) {                                                              \
                    __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));                    \
                } else {                                                                                \
                    __asm__("vpmovzxwd {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));                    \
                    wide <<= 16;                                                                        \
                }                                                                                       \
                std::memcpy(widened + done, &wide, sizeof wide);                                        \
            }                                                                                           \
        }                                                                                               \
    }

ASSAY_DETAIL_X86_SET(avx2_set, 32, "avx2,fma,f16c");
ASSAY_DETAIL_X86_SET(avx512_set, 64, "avx2,fma,f16c,avx512f,avx512dq,avx512bw,avx512vl");
#undef ASSAY_DETAIL_X86_SET

inline constexpr std::array kernel_table{baseline_kernels, kernels_of<avx2_set>("avx2"),
                                         kernels_of<avx512_set>("avx512")};

/// Those that this processor can run, slowest first.
inline std::span<const kernel_set> usable_kernels() noexcept {
    // Clang 16 cannot ask for F16C, which every processor with AVX2 and FMA has.
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return std::span(kernel_table).first(!has_avx2 ? 1 : has_avx512 ? 3 : 2);
}
#else
inline std::span<const kernel_set> usable_kernels() noexcept { return {&baseline_kernels, 1}; }
#endif

inline const kernel_set& best_kernels() noexcept { return usable_kernels().back(); }

}  // namespace assay::inline ASSAY_ABI::detail
