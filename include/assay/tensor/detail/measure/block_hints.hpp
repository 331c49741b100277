/// What the built-in metrics know of a block besides its values.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>

namespace assay::inline ASSAY_ABI::detail {

/// Both sides of a block, and a widened copy of each, stay in the first-level cache.
inline constexpr std::size_t block_size = 1024;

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
