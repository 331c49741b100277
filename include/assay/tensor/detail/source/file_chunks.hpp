/// Tensor data in a file, and in the other byte order.
#pragma once

#include <assay/io/detail/files/mapped_window.hpp>
#include <assay/tensor/detail/source/chunk_source.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Reads are copied, but for large ones after enable_mapped_reads().
class file_chunks final : public chunk_source {
public:
    /// `expected` is the file's status when its header was read.
    file_chunks(file source, std::uint64_t start, const file_status& expected) noexcept
        : file_(std::move(source)), start_(start), expected_(expected) {}
    file_chunks(file source, std::uint64_t start)
        : file_(std::move(source)), start_(start), expected_(file_.status()) {}

    const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const override {
#if !defined(_WIN32)
        constexpr std::size_t least_mapped = std::size_t{1} << 17;
        storage.mapped.reset();
        if (size >= least_mapped && mapped_window::guarded) {
            const auto window = std::make_shared<mapped_window>(file_, start_ + offset, size, lost_);
            storage.mapped = window;
            if (window->bytes() != nullptr) return window->bytes();
        }
#endif
        std::byte* const copy = storage.room_for(size);
        if (file_.read_at(start_ + offset, copy, size) != size) throw_cut_short(file_.name());
        return copy;
    }

    void confirm() const override {
        file_.require_unchanged(expected_);
        if (lost_) throw error({file_.name()}, "the file became unreadable while it was being read");
    }

#if defined(_WIN32)
    [[nodiscard]] bool is_sequential() const noexcept override { return true; }
#endif

private:
    file file_;
    std::uint64_t start_;
    file_status expected_;
    mutable std::atomic<bool> lost_ = false;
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
    void confirm() const override { source_->confirm(); }

private:
    shared_chunks source_;
    std::size_t word_size_;
};

}  // namespace assay::inline ASSAY_ABI::detail
