/// Which vector instructions to use. The choice is made at run time, so users need no compiler flags.
#pragma once

#include <assay/core/version.hpp>

#include <string_view>

// The kernels use the vector extensions of GCC and Clang, and rely on how NaN compares, which -ffast-math gives up.
#if defined(__GNUC__) && !__FINITE_MATH_ONLY__
#define ASSAY_DETAIL_VECTORS 1
#else
#define ASSAY_DETAIL_VECTORS 0
#endif

// GCC on Windows does not align the stack for 32-byte vectors.
#if ASSAY_DETAIL_VECTORS && defined(__x86_64__) && !defined(_WIN32)
#define ASSAY_DETAIL_AVX2 1
#define ASSAY_DETAIL_TARGET_AVX2 __attribute__((target("avx2,fma,f16c")))
#else
#define ASSAY_DETAIL_AVX2 0
#endif

namespace assay::inline ASSAY_ABI::detail {

enum class instruction_set { portable, avx2 };

inline instruction_set best_instruction_set() noexcept {
#if ASSAY_DETAIL_AVX2
    // Clang 16 cannot ask for F16C, which every processor with AVX2 and FMA has.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return instruction_set::avx2;
#endif
    return instruction_set::portable;
}

constexpr std::string_view name_of(instruction_set instructions) noexcept {
    return instructions == instruction_set::avx2 ? "avx2" : "portable";
}

}  // namespace assay::inline ASSAY_ABI::detail
