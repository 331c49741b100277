/// Tensor data in memory, packed or strided.
#pragma once

#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/element_source.hpp>
#include <assay/tensor/detail/source/transposition.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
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
            const std::byte* const from = origin_ + offset_of(index, strides_) * bytes;
            const std::int64_t width = shape_.back();
            if (const std::int64_t rows = transposed_rows(index, wanted - done); rows > 1) {
                copy_transposed(from, strides_.back(), gathered + done * bytes, width, rows, width, element_size_);
                done += rows * width;
                index[index.size() - 2] += rows - 1;
            } else {
                const std::int64_t run = (std::min)(width - index.back(), wanted - done);
                copy_strided(from, strides_.back(), gathered + done * bytes, 1, run, element_size_);
                done += run;
            }
            index.back() = 0;
            for (std::size_t axis = index.size() - 1; axis-- > 0 && ++index[axis] == shape_[axis];) index[axis] = 0;
        }
        return gathered;
    }

private:
    /// How many whole rows from `index` on, within `count` elements, lie side by side in memory.
    [[nodiscard]] std::int64_t transposed_rows(const extents& index, std::int64_t count) const noexcept {
        if (index.size() < 2 || index.back() != 0 || strides_[index.size() - 2] != 1) return 0;
        return (std::min)(count / shape_.back(), shape_[index.size() - 2] - index[index.size() - 2]);
    }

    const std::byte* origin_;
    std::size_t element_size_;
    extents shape_;
    extents strides_;
    std::shared_ptr<const void> owner_;
};

}  // namespace assay::inline ASSAY_ABI::detail
