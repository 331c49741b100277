/// A stretch of a file that holds tensors, and a reader for the records that describe them.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/tensor/detail/source/file_source.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// The bytes of a source from `start` on, taken `element_size` at a time.
class regrouped_source final : public element_source {
public:
    regrouped_source(shared_source bytes, std::uint64_t start, std::size_t element_size) noexcept
        : bytes_(std::move(bytes)), start_(start), element_size_(element_size) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        return bytes_->read(start_ + position * element_size_, count * element_size_, buffer);
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return bytes_->is_sequential(); }
    [[nodiscard]] std::size_t best_read_size() const noexcept override { return bytes_->best_read_size(); }
    void confirm() const override { bytes_->confirm(); }

private:
    shared_source bytes_;
    std::uint64_t start_;
    std::size_t element_size_;
};

inline shared_source in_native_order(shared_source source, dtype type, std::endian stored = std::endian::little) {
    if (stored == std::endian::native) return source;
    return std::make_shared<swapped_source>(std::move(source), type);
}

/// Cheap to copy. It keeps no file open, so a listing may hold one for each of thousands of files.
class byte_range {
public:
    /// `open` gives a source of single bytes.
    byte_range(std::string name, std::uint64_t size, std::function<shared_source()> open)
        : whole_(std::make_shared<const whole>(whole{std::move(name), std::move(open)})), size_(size) {}

    static byte_range of_file(const std::string& path) {
        const file_status status = file::open_named(path).status();
        if (!status.regular) throw error({path}, "not a regular file");
        return {path, status.size,
                [path, status] { return std::make_shared<file_source>(file::open_named(path), 0, 1, status); }};
    }

    [[nodiscard]] const std::string& name() const noexcept { return whole_->name; }
    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

    /// Where it starts in the file.
    [[nodiscard]] std::uint64_t start() const noexcept { return start_; }

    [[noreturn]] void reject(const std::string& problem) const { throw error({name()}, problem); }

    /// Throws, saying `what` it should have been, unless it lies within this one.
    [[nodiscard]] byte_range part(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
        if (offset > size_ || size > size_ - offset)
            reject(concat({"the file is cut short or damaged: it has no room for ", what}));
        byte_range made = *this;
        made.start_ += offset;
        made.size_ = size;
        return made;
    }

    [[nodiscard]] shared_source elements(std::size_t element_size) const {
        return std::make_shared<regrouped_source>(whole_->open(), start_, element_size);
    }

    /// The same bytes with their file kept open, for several reads in a row.
    [[nodiscard]] byte_range opened() const {
        return {name(), size_, [bytes = elements(1)] { return bytes; }};
    }

    /// Its first bytes, up to `most`.
    [[nodiscard]] std::string head(std::size_t most) const {
        const auto count = static_cast<std::size_t>((std::min<std::uint64_t>)(most, size_));
        if (count == 0) return {};
        read_buffer buffer;
        const shared_source bytes = elements(1);
        return {reinterpret_cast<const char*>(bytes->read(0, count, buffer)), count};
    }

private:
    struct whole {
        std::string name;
        std::function<shared_source()> open;
    };

    std::shared_ptr<const whole> whole_;
    std::uint64_t start_ = 0;
    std::uint64_t size_;
};

/// Reads forward through a range. Going past its end throws that `what` is cut short.
class byte_cursor {
public:
    byte_cursor(byte_range range, std::string_view what)
        : range_(std::move(range)), bytes_(range_.elements(1)), what_(what) {}

    [[nodiscard]] const byte_range& range() const noexcept { return range_; }
    [[nodiscard]] std::uint64_t position() const noexcept { return position_; }
    [[nodiscard]] std::uint64_t left() const noexcept { return range_.size() - position_; }

    /// The next `most` bytes, or all that are left. They last until the next call.
    std::string_view peek(std::size_t most) {
        const auto size = static_cast<std::size_t>((std::min<std::uint64_t>)(most, left()));
        if (ahead_.size() < size) {
            constexpr std::size_t usual_read = 1 << 14;
            const auto count =
                static_cast<std::size_t>((std::min<std::uint64_t>)((std::max)(size, usual_read), left()));
            ahead_ = {reinterpret_cast<const char*>(bytes_->read(position_, count, buffer_)), count};
        }
        return ahead_.substr(0, size);
    }

    void skip(std::uint64_t size) {
        if (size > left()) range_.reject(concat({"the file is cut short in ", what_}));
        position_ += size;
        ahead_.remove_prefix(static_cast<std::size_t>((std::min<std::uint64_t>)(size, ahead_.size())));
    }

    std::string_view take(std::size_t size) {
        const std::string_view taken = peek(size);
        skip(size);
        return taken;
    }

    /// An unsigned little-endian number of up to eight bytes.
    std::uint64_t number(std::size_t size) {
        const std::string_view bytes = take(size);
        std::uint64_t made = 0;
        for (std::size_t i = size; i-- > 0;) made = made << 8U | static_cast<unsigned char>(bytes[i]);
        return made;
    }

    /// Passes `size` bytes, and returns the first of them, up to `most_kept`.
    std::string text(std::uint64_t size, std::size_t most_kept) {
        std::string kept(peek(static_cast<std::size_t>((std::min<std::uint64_t>)(size, most_kept))));
        skip(size);
        return kept;
    }

private:
    byte_range range_;
    shared_source bytes_;
    std::string_view what_;
    read_buffer buffer_;
    std::string_view ahead_;
    std::uint64_t position_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
