/// Nested arrays and vectors as a tensor.
#pragma once

#include <assay/tensor/detail/source/element_source.hpp>
#include <assay/tensor/detail/source/view_arguments.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace assay::inline ASSAY_ABI::detail {

/// Reads `Rows` in place. The rows need not lie side by side.
template <nested_range Rows>
class nested_source final : public element_source {
    template <class Range>
    static auto innermost(const Range& range) {
        if constexpr (flat_range<Range>) {
            return std::type_identity<range_element<Range>>();
        } else {
            return innermost(range[0]);
        }
    }

public:
    using number = typename decltype(innermost(std::declval<const Rows&>()))::type;

    /// Throws if rows differ in length.
    explicit nested_source(const Rows& rows) : rows_(rows) { take_shape(rows, 0); }

    [[nodiscard]] const extents& shape() const noexcept { return shape_; }

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        std::byte* const room = buffer.room_for(count * sizeof(number));
        std::uint64_t size = 1;
        for (const std::int64_t extent : shape_) size *= static_cast<std::uint64_t>(extent);
        for (std::size_t done = 0; done < count;)
            done += copy_run(rows_, size, position + done, count - done, room + done * sizeof(number));
        return room;
    }

private:
    template <class Range>
    void take_shape(const Range& range, std::size_t axis) {
        const auto extent = static_cast<std::int64_t>(std::size(range));
        if (axis == shape_.size()) shape_.push_back(extent);
        if (shape_[axis] != extent) throw error("nested rows differ in length, so they are no tensor");
        if constexpr (!flat_range<Range>) {
            for (std::size_t i = 0; i < std::size(range); ++i) take_shape(range[i], axis + 1);
        }
    }

    /// Copies from `position` of a range of `size` elements, up to the end of a row. Returns how many that were.
    template <class Range>
    static std::size_t copy_run(const Range& range, std::uint64_t size, std::uint64_t position, std::size_t wanted,
                                std::byte* to) {
        if constexpr (flat_range<Range>) {
            const std::size_t count = size - position < wanted ? static_cast<std::size_t>(size - position) : wanted;
            std::memcpy(to, start_of(range) + position, count * sizeof(number));
            return count;
        } else {
            const std::uint64_t inner = size / std::size(range);
            return copy_run(range[static_cast<std::size_t>(position / inner)], inner, position % inner, wanted, to);
        }
    }

    const Rows& rows_;
    extents shape_;
};

}  // namespace assay::inline ASSAY_ABI::detail
