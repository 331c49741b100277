/// Tensor data in a file, and in the other byte order.
#pragma once

#include <assay/io/mapped_window.hpp>
#include <assay/tensor/chunk_source.hpp>

#include <algorithm>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Small reads are copied; large ones are mapped, which is several times faster.
class file_chunks final : public chunk_source {
public:
    file_chunks(file source, std::uint64_t start) noexcept : file_(std::move(source)), start_(start) {}

    const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const override {
        constexpr std::size_t least_mapped = std::size_t{1} << 17;
        storage.mapped.reset();
        if (size >= least_mapped) storage.mapped = map_window(file_, start_ + offset, size);
        if (storage.mapped) return static_cast<const std::byte*>(storage.mapped.get());
        std::byte* const copy = storage.room_for(size);
        if (file_.read_at(start_ + offset, copy, size) != size) {
            throw error({file_.name()}, "the file was cut short while it was being read");
        }
        return copy;
    }

#if defined(_WIN32)
    [[nodiscard]] bool is_sequential() const noexcept override { return true; }
#endif

private:
    file file_;
    std::uint64_t start_;
};

/// Reverses the bytes of each word.
class swapped_chunks final : public chunk_source {
public:
    swapped_chunks(shared_chunks source, std::size_t word_size) noexcept
        : source_(std::move(source)), word_size_(word_size) {}

    const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const override {
        const std::byte* const original = source_->read(offset, size, storage);
        std::byte* const swapped = storage.room_for(size);
        if (original != swapped) std::memmove(swapped, original, size);
        for (std::size_t at = 0; at < size; at += word_size_) std::reverse(swapped + at, swapped + at + word_size_);
        return swapped;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return source_->is_sequential(); }

private:
    shared_chunks source_;
    std::size_t word_size_;
};

}  // namespace assay::inline ASSAY_ABI::detail
