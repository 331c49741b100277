/// A part of a file mapped into memory. Its pages leave the process with it, so reading a huge file window by window
/// keeps little resident.
#pragma once

#include <assay/io/detail/files/file.hpp>

#if !defined(_WIN32)
#include <sys/mman.h>
#endif

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

#if !defined(_WIN32)
/// It is made, read and destroyed by one thread, which is also the one that gets SIGBUS if its pages are lost.
class mapped_window {
public:
    /// Set once a handler of SIGBUS calls rescue(). Until then nothing should be mapped.
    static inline std::atomic<bool> guarded = false;

    /// `lost` is set if the file is cut, or its device fails, under the window.
    mapped_window(const file& source, std::uint64_t offset, std::size_t size, std::atomic<bool>& lost) noexcept
        : lead_(static_cast<std::size_t>(offset % static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE)))),
          length_(lead_ + size),
          start_(
              ::mmap(nullptr, length_, PROT_READ, MAP_SHARED, source.descriptor(), static_cast<off_t>(offset - lead_))),
          lost_(lost),
          older_(std::exchange(newest, this)) {
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }

    mapped_window(const mapped_window&) = delete;
    mapped_window& operator=(const mapped_window&) = delete;

    ~mapped_window() {
        mapped_window** link = &newest;
        while (*link != this) link = &(*link)->older_;
        *link = older_;
        if (start_ != MAP_FAILED) ::munmap(start_, length_);
    }

    /// Null where the system will not map the file.
    [[nodiscard]] const std::byte* bytes() const noexcept {
        return start_ == MAP_FAILED ? nullptr : static_cast<const std::byte*>(start_) + lead_;
    }

    /// If `address` is in a window of this thread, puts zeros in its place so that the read can run to its end.
    static bool rescue(const void* address) noexcept {
        for (const mapped_window* each = newest; each != nullptr; each = each->older_) {
            const auto distance =
                reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(each->start_);
            if (each->start_ == MAP_FAILED || distance >= each->length_) continue;
            each->lost_ = true;
            return ::mmap(each->start_, each->length_, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
                   MAP_FAILED;
        }
        return false;
    }

private:
    static inline thread_local mapped_window* newest = nullptr;

    std::size_t lead_;
    std::size_t length_;
    void* start_;
    std::atomic<bool>& lost_;
    mapped_window* older_;
};
#endif

}  // namespace assay::inline ASSAY_ABI::detail
