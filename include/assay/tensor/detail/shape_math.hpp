/// Counts, strides and indexes of shapes.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/error.hpp>
#include <assay/tensor/shape.hpp>

#include <cstdint>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t most_axes = 64;

/// "[2, 3]"
inline std::string extents_text(const extents& numbers) {
    std::string text = "[";
    for (const std::int64_t number : numbers) append_integer(text.size() == 1 ? text : text += ", ", number);
    return text += ']';
}

/// Throws, naming `file`, on a shape that no tensor can have. The count times any element size fits 63 bits.
inline std::uint64_t element_count(const extents& shape, const std::string& file = {}) {
    if (shape.size() > most_axes)
        throw error({file}, "the shape has more axes than the limit of " + std::to_string(most_axes));
    constexpr std::uint64_t most_elements = std::uint64_t{1} << 58;
    std::uint64_t product = 1;
    bool empty = false;
    for (const std::int64_t extent : shape) {
        empty = empty || extent == 0;
        if (extent < 0 || static_cast<std::uint64_t>(extent) > most_elements / product) {
            throw error({file}, "no tensor can have the shape " + extents_text(shape));
        }
        if (extent != 0) product *= static_cast<std::uint64_t>(extent);
    }
    return empty ? 0 : product;
}

inline extents row_major_strides(const extents& shape) {
    extents strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
    return strides;
}

inline extents column_major_strides(const extents& shape) {
    extents strides(shape.size(), 1);
    for (std::size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];
    return strides;
}

inline bool is_row_major(const extents& shape, const extents& strides) noexcept {
    std::int64_t packed = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; packed *= shape[axis]) {
        if (shape[axis] > 1 && packed != 0 && strides[axis] != packed) return false;
    }
    return true;
}

/// The index of the element at `position` in row-major order.
inline extents index_at(std::uint64_t position, const extents& shape) {
    extents index(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        const auto extent = static_cast<std::uint64_t>(shape[axis]);
        index[axis] = static_cast<std::int64_t>(position % extent);
        position /= extent;
    }
    return index;
}

inline std::int64_t offset_of(const extents& index, const extents& strides) noexcept {
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < index.size(); ++axis) offset += index[axis] * strides[axis];
    return offset;
}

}  // namespace assay::inline ASSAY_ABI::detail
