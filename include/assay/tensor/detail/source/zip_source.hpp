/// Tensor data in a zip archive, inflated as it is read. Opt-in: link assay::zip.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/io/detail/files/descriptors.hpp>
#include <assay/io/detail/files/temporary_file.hpp>
#include <assay/io/detail/files/zip.hpp>
#include <assay/tensor/detail/source/file_source.hpp>
#include <assay/tensor/detail/source/quick_inflater.hpp>

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Lends open archives, one to a reader. Opening costs as much as there are members, so a few are kept open; only a
/// few, so that a folder of thousands does not use up the descriptors.
class zip_pool {
public:
    std::unique_ptr<zip_archive> borrow(const std::string& name) {
        {
            const std::lock_guard lock(mutex_);
            const auto found =
                std::find_if(idle_.begin(), idle_.end(), [&](const auto& each) { return each->name() == name; });
            if (found != idle_.end()) {
                std::unique_ptr<zip_archive> lent = std::move(*found);
                idle_.erase(found);
                return lent;
            }
        }
        return std::make_unique<zip_archive>(path_from_text(name));
    }

    void give_back(std::unique_ptr<zip_archive> archive) {
        const std::lock_guard lock(mutex_);
        idle_.push_front(std::move(archive));
        if (idle_.size() > most_idle_) idle_.pop_back();
    }

private:
    std::size_t most_idle_ = free_descriptors(4 * std::clamp<std::size_t>(2 * thread_count(0), 8, 128)) / 4;
    std::mutex mutex_;
    std::deque<std::unique_ptr<zip_archive>> idle_;
};

/// Reads forward through one member. Going back means inflating again from the start.
class zip_cursor {
public:
    /// `deflated` says where the member lies, if that is known, for a quicker library than libzip.
    zip_cursor(std::shared_ptr<zip_pool> pool, std::string archive_name, zip_member member,
               std::optional<deflated_member> deflated) noexcept
        : pool_(std::move(pool)),
          archive_name_(std::move(archive_name)),
          member_(std::move(member)),
          deflated_(std::move(deflated)) {}

    [[nodiscard]] std::uint64_t size() const noexcept { return member_.size; }
    [[nodiscard]] bool has_passed(std::uint64_t offset) const noexcept { return offset < position_; }

    /// Frees the archive for other readers. The next read starts afresh.
    void rewind() {
        stream_ = nullptr;
        position_ = 0;
        if (archive_) pool_->give_back(std::move(archive_));
    }

    /// The range must lie within the member. Reading its last byte checks the CRC.
    void read(std::uint64_t offset, void* into, std::size_t size) {
        // If a read throws, the stream is dropped and the next read starts afresh.
        stream next = std::exchange(stream_, nullptr);
        if (!next || has_passed(offset)) {
            next = nullptr;
            next = open();
            position_ = 0;
        }
        constexpr std::uint64_t longest_skip = 1 << 16;
        for (std::string skipped; position_ < offset; position_ += skipped.size()) {
            skipped.resize(static_cast<std::size_t>((std::min)(offset - position_, longest_skip)));
            next(skipped.data(), skipped.size());
        }
        next(into, size);
        position_ += size;
        if (position_ != member_.size) {
            stream_ = std::move(next);
        } else {
            next = nullptr;
            if (archive_) pool_->give_back(std::move(archive_));
        }
    }

private:
    using stream = std::function<void(void* into, std::size_t size)>;

    template <class Reader>
    static stream stream_of(std::shared_ptr<Reader> reader) {
        return [reader = std::move(reader)](void* into, std::size_t size) { reader->read(into, size); };
    }

    stream open() {
#if defined(ASSAY_WITH_ISAL)
        if (deflated_) return stream_of(std::make_shared<quick_inflater>(*deflated_));
#endif
        if (!archive_) archive_ = pool_->borrow(archive_name_);
        return stream_of(std::make_shared<zip_stream>(archive_->open(member_, member_.size)));
    }

    std::shared_ptr<zip_pool> pool_;
    std::string archive_name_;
    zip_member member_;
    std::optional<deflated_member> deflated_;
    std::unique_ptr<zip_archive> archive_;
    stream stream_;
    std::uint64_t position_ = 0;
};

/// A member from `start` on. One that is read back and forth, as Fortran order asks, is inflated once into a
/// temporary file, so that time stays linear.
class zip_source final : public element_source {
public:
    zip_source(zip_cursor cursor, std::uint64_t start, std::size_t element_size) noexcept
        : cursor_(std::move(cursor)), start_(start), element_size_(element_size) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::uint64_t offset = start_ + position * element_size_;
        constexpr std::size_t most_rewinds = 4;
        const std::lock_guard lock(mutex_);
        if (!inflated_ && cursor_.has_passed(offset) && rewinds_++ == most_rewinds) inflate_to_file();
        if (inflated_) return inflated_->read(position, count, buffer);
        std::byte* const copy = buffer.room_for(count * element_size_);
        cursor_.read(offset, copy, count * element_size_);
        return copy;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return true; }

private:
    void inflate_to_file() const {
        try {
            copy_.emplace();
        } catch (const error&) {
            return;  // Without a temporary folder, reading is only slower.
        }
        constexpr std::uint64_t longest_piece = 1 << 20;
        std::string piece;
        for (std::uint64_t at = start_; at < cursor_.size(); at += piece.size()) {
            piece.resize(static_cast<std::size_t>((std::min)(cursor_.size() - at, longest_piece)));
            cursor_.read(at, piece.data(), piece.size());
            copy_->content().write(piece);
        }
        inflated_.emplace(file::open(copy_->path()), 0, element_size_);
    }

    mutable std::mutex mutex_;
    mutable zip_cursor cursor_;
    std::uint64_t start_;
    std::size_t element_size_;
    mutable std::size_t rewinds_ = 0;
    mutable std::optional<temporary_file> copy_;
    mutable std::optional<file_source> inflated_;
};

}  // namespace assay::inline ASSAY_ABI::detail
