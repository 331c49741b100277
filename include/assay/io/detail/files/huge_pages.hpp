/// Asks Linux to back a large buffer with huge pages, which spares it thousands of page faults.
#pragma once

#include <assay/core/version.hpp>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t huge_page_size = std::size_t{1} << 21;

/// For a buffer that will be filled. It is only advice, and changes none of the bytes.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t size) noexcept {
#if defined(MADV_HUGEPAGE)
    const std::size_t lead = huge_page_size - reinterpret_cast<std::uintptr_t>(start) % huge_page_size;
    if (size >= 4 * huge_page_size)
        ::madvise(static_cast<char*>(start) + lead, (size - lead) / huge_page_size * huge_page_size, MADV_HUGEPAGE);
#endif
}

}  // namespace assay::inline ASSAY_ABI::detail
