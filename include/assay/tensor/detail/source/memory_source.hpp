/// Tensor data in memory, packed or strided.
#pragma once

#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/element_source.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

class memory_source final : public element_source {
public:
    memory_source(const void* data, std::size_t element_size, std::shared_ptr<const void> owner = {}) noexcept
        : data_(static_cast<const std::byte*>(data)), element_size_(element_size), owner_(std::move(owner)) {}

    const std::byte* read(std::uint64_t position, std::size_t, read_buffer&) const override {
        return data_ + position * element_size_;
    }

private:
    const std::byte* data_;
    std::size_t element_size_;
    std::shared_ptr<const void> owner_;
};

/// Copies `count` elements of `size` bytes; the steps are in elements.
inline void copy_strided(const std::byte* from, std::int64_t from_step, std::byte* to, std::int64_t to_step,
                         std::int64_t count, std::size_t size) noexcept {
    const auto copy_each = [&](auto known_size) {
        const auto bytes = static_cast<std::int64_t>(known_size);
        for (std::int64_t i = 0; i < count; ++i)
            std::memcpy(to + i * to_step * bytes, from + i * from_step * bytes, known_size);
    };
    if (from_step == 1 && to_step == 1) {
        std::memcpy(to, from, static_cast<std::size_t>(count) * size);
    } else if (size == 4) {
        copy_each(std::integral_constant<std::size_t, 4>());
    } else if (size == 2) {
        copy_each(std::integral_constant<std::size_t, 2>());
    } else {
        copy_each(size);
    }
}

/// Strided memory, of at least one axis, read in row-major order.
class strided_source final : public element_source {
public:
    strided_source(const void* origin, std::size_t element_size, extents shape, extents strides,
                   std::shared_ptr<const void> owner) noexcept
        : origin_(static_cast<const std::byte*>(origin)),
          element_size_(element_size),
          shape_(std::move(shape)),
          strides_(std::move(strides)),
          owner_(std::move(owner)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        std::byte* const gathered = buffer.room_for(count * element_size_);
        const auto bytes = static_cast<std::int64_t>(element_size_);
        const auto wanted = static_cast<std::int64_t>(count);
        extents index = index_at(position, shape_);
        for (std::int64_t done = 0; done < wanted;) {
            const std::int64_t row_left = shape_.back() - index.back();
            const std::int64_t run = row_left < wanted - done ? row_left : wanted - done;
            copy_strided(origin_ + offset_of(index, strides_) * bytes, strides_.back(), gathered + done * bytes, 1, run,
                         element_size_);
            done += run;
            index.back() = 0;
            for (std::size_t axis = index.size() - 1; axis-- > 0 && ++index[axis] == shape_[axis];) index[axis] = 0;
        }
        return gathered;
    }

private:
    const std::byte* origin_;
    std::size_t element_size_;
    extents shape_;
    extents strides_;
    std::shared_ptr<const void> owner_;
};

}  // namespace assay::inline ASSAY_ABI::detail
