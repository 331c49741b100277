/// What the built-in metrics know of a block besides its values.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>

namespace assay::inline ASSAY_ABI::detail {

/// So many values of each side stay in the first-level cache, whatever their type.
inline constexpr std::size_t block_size = 1024;

/// The most that a pass gives a metric at once. Floats are so quick that short blocks would cost them a quarter more.
template <class Work>
inline constexpr std::size_t longest_block = sizeof(Work) == sizeof(float) ? 4 * block_size : block_size;

struct kernel_set;

/// Bytes that will be needed next, for a kernel to fetch while it computes.
struct upcoming_bytes {
    const std::byte* start = nullptr;
    std::size_t per_element = 0;
};

struct block_hints {
    const kernel_set* kernels = nullptr;
    bool complex = false;
    upcoming_bytes actual{};
    upcoming_bytes expected{};
};

}  // namespace assay::inline ASSAY_ABI::detail
