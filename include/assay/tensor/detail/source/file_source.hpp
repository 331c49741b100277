/// Tensor data in a file, and in the other byte order.
#pragma once

#include <assay/io/detail/files/mapped_window.hpp>
#include <assay/tensor/detail/source/element_source.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Reads are copied, but for large ones after enable_mapped_reads().
class file_source final : public element_source {
public:
    /// `expected` is the file's status when its header was read.
    file_source(file source, std::uint64_t start, std::size_t element_size, const file_status& expected) noexcept
        : file_(std::move(source)), start_(start), element_size_(element_size), expected_(expected) {}
    file_source(file source, std::uint64_t start, std::size_t element_size)
        : file_(std::move(source)), start_(start), element_size_(element_size), expected_(file_.status()) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::uint64_t offset = start_ + position * element_size_;
        const std::size_t size = count * element_size_;
#if !defined(_WIN32)
        buffer.shared.reset();
        if (size > best_copy_size && mapped_window::guarded) {
            const auto window = std::make_shared<mapped_window>(file_, offset, size, lost_);
            buffer.shared = window;
            if (window->bytes() != nullptr) return window->bytes();
        }
#endif
        std::byte* const copy = buffer.room_for(size);
        if (file_.read_at(offset, copy, size) != size) throw_cut_short(file_.name());
        return copy;
    }

    [[nodiscard]] std::size_t best_read_size() const noexcept override {
#if !defined(_WIN32)
        if (mapped_window::guarded) return element_source::best_read_size();
#endif
        return best_copy_size;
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
    std::size_t element_size_;
    file_status expected_;
    mutable std::atomic<bool> lost_ = false;
};

/// Reverses the bytes of each word.
class swapped_source final : public element_source {
public:
    swapped_source(shared_source source, dtype type) noexcept
        : source_(std::move(source)),
          element_size_(facts(type).size),
          word_size_(element_size_ / (is_complex(type) ? 2 : 1)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::size_t size = count * element_size_;
        const std::byte* const original = source_->read(position, count, buffer);
        std::byte* const swapped = buffer.room_for(size);
        if (original != swapped) std::memmove(swapped, original, size);
        for (std::size_t at = 0; at < size; at += word_size_) std::reverse(swapped + at, swapped + at + word_size_);
        return swapped;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return source_->is_sequential(); }
    [[nodiscard]] std::size_t best_read_size() const noexcept override { return source_->best_read_size(); }
    [[nodiscard]] std::uint64_t held_bytes() const noexcept override { return source_->held_bytes(); }
    void confirm() const override { source_->confirm(); }

private:
    shared_source source_;
    std::size_t element_size_;
    std::size_t word_size_;
};

}  // namespace assay::inline ASSAY_ABI::detail
