/// An iterator over text that throws once it has been read too often.
///
/// Boost.Regex's own limit grows with the square of the pattern and overlooks possessive repeats and lookaheads, so on
/// a long line it can allow hours of matching.
#pragma once

#include <assay/core/version.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <stdexcept>

namespace assay::inline ASSAY_ABI::detail {

class metered_cursor {
public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    metered_cursor() = default;
    metered_cursor(const char* at, std::uint64_t* reads_left) noexcept : at_(at), reads_left_(reads_left) {}

    [[nodiscard]] const char* position() const noexcept { return at_; }

    const char& operator*() const {
        if (--*reads_left_ == 0) give_up();
        return *at_;
    }
    const char& operator[](difference_type offset) const { return *(*this + offset); }

    metered_cursor& operator+=(difference_type offset) noexcept {
        at_ += offset;
        return *this;
    }
    metered_cursor& operator-=(difference_type offset) noexcept { return *this += -offset; }
    metered_cursor& operator++() noexcept { return *this += 1; }
    metered_cursor& operator--() noexcept { return *this -= 1; }
    metered_cursor operator++(int) noexcept { return {at_++, reads_left_}; }
    metered_cursor operator--(int) noexcept { return {at_--, reads_left_}; }

    friend metered_cursor operator+(metered_cursor a, difference_type offset) noexcept { return a += offset; }
    friend metered_cursor operator+(difference_type offset, metered_cursor a) noexcept { return a += offset; }
    friend metered_cursor operator-(metered_cursor a, difference_type offset) noexcept { return a -= offset; }
    friend difference_type operator-(metered_cursor a, metered_cursor b) noexcept { return a.at_ - b.at_; }
    friend bool operator==(metered_cursor a, metered_cursor b) noexcept { return a.at_ == b.at_; }
    friend std::strong_ordering operator<=>(metered_cursor a, metered_cursor b) noexcept { return a.at_ <=> b.at_; }

private:
    [[noreturn]] static void give_up() { throw std::runtime_error("too many reads"); }

    const char* at_ = nullptr;
    std::uint64_t* reads_left_ = nullptr;
};

}  // namespace assay::inline ASSAY_ABI::detail
