/// Makes threads wait until there is room for the memory that their next piece of work holds.
#pragma once

#include <assay/core/version.hpp>

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace assay::inline ASSAY_ABI::detail {

class memory_gate {
public:
    /// Work that is larger than all the room goes alone.
    class pass {
    public:
        pass(memory_gate& gate, std::uint64_t bytes) : gate_(gate), bytes_(bytes < least_counted ? 0 : bytes) {
            if (bytes_ == 0) return;
            std::unique_lock lock(gate_.mutex_);
            gate_.freed_.wait(lock, [&] { return gate_.held_ == 0 || gate_.held_ + bytes_ <= room; });
            gate_.held_ += bytes_;
        }
        pass(const pass&) = delete;
        pass& operator=(const pass&) = delete;
        ~pass() {
            if (bytes_ == 0) return;
            const std::lock_guard lock(gate_.mutex_);
            gate_.held_ -= bytes_;
            gate_.freed_.notify_all();
        }

    private:
        memory_gate& gate_;
        std::uint64_t bytes_;
    };

private:
    static constexpr std::uint64_t room = std::uint64_t{144} << 20U;
    static constexpr std::uint64_t least_counted = 1 << 18;

    std::mutex mutex_;
    std::condition_variable freed_;
    std::uint64_t held_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
