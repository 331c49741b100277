/// Bytes whose CRC is checked as they are read, by any number of threads and in any order.
#pragma once

#include <assay/core/error.hpp>
#include <assay/io/detail/files/crc32.hpp>
#include <assay/tensor/detail/source/element_source.hpp>

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// It keeps the CRC of each stretch that was read, and joins those that touch. The read that closes the last gap throws
/// if the whole is wrong, and so does every later one.
class checked_source final : public element_source {
public:
    checked_source(shared_source bytes, std::uint64_t size, std::uint32_t crc, std::string file, std::string what)
        : bytes_(std::move(bytes)), size_(size), crc_(crc), file_(std::move(file)), what_(std::move(what)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::byte* const bytes = bytes_->read(position, count, buffer);
        std::unique_lock lock(mutex_);
        for (std::uint64_t at = position; at < position + count;) {
            auto next = first_ending_after(at);
            if (next != seen_.end() && next->begin <= at) {
                at = next->end;
                continue;
            }
            stretch gap{at, next == seen_.end() ? position + count : (std::min)(next->begin, position + count)};
            lock.unlock();
            gap.crc = crc32_of(bytes + (at - position), static_cast<std::size_t>(gap.end - at));
            lock.lock();
            next = first_ending_after(at);
            if (next != seen_.end() && next->begin < gap.end) continue;  // Another thread was quicker.
            add(gap, next);
            at = gap.end;
        }
        if (seen_.size() > most_stretches) seen_.assign(1, read_whole());
        if (seen_.size() == 1 && seen_[0].end - seen_[0].begin == size_ && seen_[0].crc != crc_) {
            bytes_->confirm();  // A file that has changed is the likelier cause.
            throw error({file_}, "cannot read " + what_ + ": CRC error");
        }
        return bytes;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return bytes_->is_sequential(); }
    /// So that the bytes come from memory once, for the CRC and for their reader.
    [[nodiscard]] std::size_t best_read_size() const noexcept override { return best_copy_size; }
    void confirm() const override { bytes_->confirm(); }

private:
    struct stretch {
        std::uint64_t begin;
        std::uint64_t end;
        std::uint32_t crc = 0;
    };
    using place = std::vector<stretch>::iterator;

    /// Reads that are more scattered than this, as of a wide transposed matrix, are checked by a pass of their own.
    static constexpr std::size_t most_stretches = 1 << 16;

    [[nodiscard]] stretch read_whole() const {
        constexpr std::uint64_t step = 1 << 20;
        read_buffer buffer;
        stretch whole{0, 0};
        while (whole.end < size_) {
            const auto count = static_cast<std::size_t>((std::min)(step, size_ - whole.end));
            whole =
                joined(whole, {whole.end, whole.end + count, crc32_of(bytes_->read(whole.end, count, buffer), count)});
        }
        return whole;
    }

    [[nodiscard]] place first_ending_after(std::uint64_t at) const {
        return std::partition_point(seen_.begin(), seen_.end(), [&](const stretch& each) { return each.end <= at; });
    }

    static stretch joined(const stretch& a, const stretch& b) noexcept {
        return {a.begin, b.end, joined_crc32(a.crc, b.crc, b.end - b.begin)};
    }

    void add(stretch added, place next) const {
        if (next != seen_.end() && next->begin == added.end) {
            added = joined(added, *next);
            next = seen_.erase(next);
        }
        if (next != seen_.begin() && next[-1].end == added.begin) {
            next[-1] = joined(next[-1], added);
        } else {
            seen_.insert(next, added);
        }
    }

    shared_source bytes_;
    std::uint64_t size_;
    std::uint32_t crc_;
    std::string file_;
    std::string what_;
    mutable std::mutex mutex_;
    mutable std::vector<stretch> seen_;  // In order, and apart from each other.
};

}  // namespace assay::inline ASSAY_ABI::detail
