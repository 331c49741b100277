/// The bodies of tensor/detail/source/view_arguments.hpp.
#pragma once

#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/view_arguments.hpp>

#include <string>

namespace assay::inline ASSAY_ABI::detail {

inline error unusable_view(const extents& shape, const extents& strides, std::string_view problem) {
    return error(concat({"shape ", extents_text(shape), " and strides ", extents_text(strides), " ", problem}));
}

ASSAY_API bool is_dense(const extents& shape, const extents& strides) {
    const auto size = static_cast<std::int64_t>(element_count(shape));
    // Some axis must step over exactly the elements that the faster ones cover, until all are covered.
    for (std::int64_t covered = 1; covered < size;) {
        std::size_t axis = 0;
        while (axis < shape.size() && (shape[axis] == 1 || strides[axis] != covered)) ++axis;
        if (axis == shape.size()) return false;
        covered *= shape[axis];
    }
    return true;
}

ASSAY_API extents checked_strides(const extents& shape, extents strides) {
    element_count(shape);
    if (strides.empty()) return row_major_strides(shape);
    if (strides.size() != shape.size()) throw unusable_view(shape, strides, "need one stride for each axis");
    return strides;
}

ASSAY_API void require_within(const extents& shape, const extents& strides, std::uint64_t held, bool fill) {
    const std::uint64_t size = element_count(shape);
    bool goes_back = false;
    double last = 0;  // A double cannot overflow, and is exact for any range that fits in memory.
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        goes_back = goes_back || (strides[axis] < 0 && shape[axis] > 1);
        last += static_cast<double>(shape[axis] - 1) * static_cast<double>(strides[axis]);
    }
    if (fill ? size == held : size == 0 || (!goes_back && last < static_cast<double>(held))) return;
    throw unusable_view(shape, strides, "do not fit a range of " + counted(held, "element"));
}

}  // namespace assay::inline ASSAY_ABI::detail
