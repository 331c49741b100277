/// Vectors of any width, and what the kernels do with them besides arithmetic.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace assay::inline ASSAY_ABI::detail {

// The kernels use the vector extensions of GCC and Clang, and rely on how NaN compares, which -ffast-math gives up.
// The pass of nvcc for the device crashes on them, and needs none.
#if defined(__GNUC__) && !__FINITE_MATH_ONLY__ && !defined(__CUDA_ARCH__)
#define ASSAY_DETAIL_VECTORS 1

template <class Real, std::size_t Bytes>
struct vectors {
    using integer = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
    using real [[gnu::vector_size(Bytes)]] = Real;
    using mask [[gnu::vector_size(Bytes)]] = integer;
    using unsigned_mask [[gnu::vector_size(Bytes)]] = std::make_unsigned_t<integer>;

    static constexpr std::size_t lanes = Bytes / sizeof(Real);
    static constexpr integer magnitude_only = static_cast<integer>(~std::make_unsigned_t<integer>{0} >> 1U);
};

// Vectors go by reference throughout: by value, their calling convention would depend on the instruction set.

template <class Doubles, class Real>
[[gnu::always_inline]] inline void load_as_doubles(Doubles& loaded, const Real* values) noexcept {
    if constexpr (sizeof(Doubles) == 64) {
        loaded = Doubles{values[0], values[1], values[2], values[3], values[4], values[5], values[6], values[7]};
    } else if constexpr (sizeof(Doubles) == 32) {
        loaded = Doubles{values[0], values[1], values[2], values[3]};
    } else {
        loaded = Doubles{values[0], values[1]};
    }
}

template <class Vector>
[[gnu::always_inline]] inline void drop_signs(Vector& values) noexcept {
    using types = vectors<std::remove_cvref_t<decltype(values[0])>, sizeof(Vector)>;
    values = reinterpret_cast<Vector>(reinterpret_cast<typename types::mask>(values) & types::magnitude_only);
}

/// Adds 1 in each lane where `left` ≥ `right`. AVX-512 adds under a mask; before it, a comparison gives -1.
template <class Counts, class Vector>
[[gnu::always_inline]] inline void count_at_least(Counts& counts, const Vector& left, const Vector& right) noexcept {
    if constexpr (sizeof(Vector) == 64) {
        counts = left >= right ? counts + 1 : counts;
    } else {
        counts -= left >= right;
    }
}

enum class fold { sum, largest, smallest };

/// Folds a vector in halves, which takes few steps and so can be done for every block and row.
template <fold How, class Vector>
[[gnu::always_inline]] inline auto folded(const Vector& lanes) noexcept {
    using number = std::remove_cvref_t<decltype(lanes[0])>;
    if constexpr (sizeof(Vector) == 2 * sizeof(number)) {
        if constexpr (How == fold::sum) return static_cast<number>(lanes[0] + lanes[1]);
        return static_cast<number>((How == fold::largest ? lanes[0] > lanes[1] : lanes[0] < lanes[1]) ? lanes[0]
                                                                                                      : lanes[1]);
    } else {
        typename vectors<number, sizeof(Vector) / 2>::real low;
        typename vectors<number, sizeof(Vector) / 2>::real high;
        const Vector copy = lanes;  // So that the caller's stays in its register.
        std::memcpy(&low, &copy, sizeof low);
        std::memcpy(&high, reinterpret_cast<const char*>(&copy) + sizeof low, sizeof high);
        if constexpr (How == fold::sum) low += high;
        if constexpr (How == fold::largest) low = low > high ? low : high;
        if constexpr (How == fold::smallest) low = low < high ? low : high;
        return folded<How>(low);
    }
}

#endif

}  // namespace assay::inline ASSAY_ABI::detail
