/// A part of a file mapped into memory. Its pages leave the process with it, so reading a huge file window by window
/// keeps little resident.
#pragma once

#include <assay/io/file.hpp>

#if !defined(_WIN32)
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>
#include <memory>

namespace assay::inline ASSAY_ABI::detail {

/// Null where the system will not map the file, or it no longer has those bytes: read them instead.
/// As with any mapping, cutting the file while the window is in use raises SIGBUS.
inline std::shared_ptr<const void> map_window([[maybe_unused]] const file& source,
                                              [[maybe_unused]] std::uint64_t offset,
                                              [[maybe_unused]] std::size_t size) {
#if defined(_WIN32)
    return nullptr;
#else
    const auto lead = static_cast<std::size_t>(offset % static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE)));
    const std::size_t length = lead + size;
    void* const start =
        ::mmap(nullptr, length, PROT_READ, MAP_SHARED, source.descriptor(), static_cast<off_t>(offset - lead));
    if (start == MAP_FAILED) return nullptr;
    std::shared_ptr<const void> window(static_cast<const std::byte*>(start) + lead,
                                       [start, length](const void*) { ::munmap(start, length); });
    return source.status().size >= offset + size ? window : nullptr;
#endif
}

}  // namespace assay::inline ASSAY_ABI::detail
