/// A member of a zip archive, inflated whole by libdeflate. That is nearly twice as fast as zlib's streams.
///
/// Opt-in: link assay::zip, which defines ASSAY_WITH_LIBDEFLATE where that library is installed.
#pragma once

#include <assay/tensor/detail/source/byte_range.hpp>
#include <assay/tensor/detail/source/zip_source.hpp>

#if defined(ASSAY_WITH_LIBDEFLATE)
#include <libdeflate.h>
#endif

#include <memory>
#include <mutex>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

#if defined(ASSAY_WITH_LIBDEFLATE)
/// A member from `start` on. It is inflated at the first read. `streamed` gives the same elements: it serves where
/// memory is short, and says what is wrong with a damaged member.
class inflated_source final : public element_source {
public:
    static constexpr std::uint64_t largest_member = std::uint64_t{40} << 20;

    struct member {
        byte_range deflated;
        std::size_t size;
        std::uint32_t crc;
    };

    inflated_source(member given, std::size_t start, std::size_t element_size, std::shared_ptr<zip_pool> pool,
                    shared_source streamed) noexcept
        : member_(std::move(given)),
          start_(start),
          element_size_(element_size),
          pool_(std::move(pool)),
          streamed_(std::move(streamed)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        std::unique_lock lock(mutex_);
        if (!std::exchange(was_tried_, true)) bytes_ = inflate();
        lock.unlock();
        return bytes_ != nullptr ? bytes_ + start_ + position * element_size_
                                 : streamed_->read(position, count, buffer);
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return true; }
    [[nodiscard]] std::uint64_t held_bytes() const noexcept override {
        return member_.size + member_.deflated.size() / 2;
    }

private:
    const std::byte* inflate() const {
        const auto size = static_cast<std::size_t>(member_.deflated.size());
        const std::shared_ptr<const void> for_input = pool_->lend_memory(size);
        std::shared_ptr<const void> for_output = pool_->lend_memory(member_.size);
        const std::unique_ptr<::libdeflate_decompressor, void (*)(::libdeflate_decompressor*)> inflater(
            ::libdeflate_alloc_decompressor(), ::libdeflate_free_decompressor);
        if (!for_input || !for_output || !inflater) return nullptr;
        const shared_source input = member_.deflated.elements(1);
        read_buffer deflated;
        read_buffer inflated;
        std::byte* const bytes = inflated.room_for(member_.size);
        if (::libdeflate_deflate_decompress(inflater.get(), input->read(0, size, deflated), size, bytes, member_.size,
                                            nullptr) != LIBDEFLATE_SUCCESS ||
            ::libdeflate_crc32(0, bytes, member_.size) != member_.crc)
            return nullptr;
        inflated.shared = std::move(for_output);
        storage_ = std::move(inflated);
        return bytes;
    }

    member member_;
    std::size_t start_;
    std::size_t element_size_;
    std::shared_ptr<zip_pool> pool_;
    shared_source streamed_;
    mutable std::mutex mutex_;
    mutable bool was_tried_ = false;
    mutable read_buffer storage_;
    mutable const std::byte* bytes_ = nullptr;
};
#endif

}  // namespace assay::inline ASSAY_ABI::detail
