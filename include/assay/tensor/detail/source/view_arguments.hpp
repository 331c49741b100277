/// What a tensor_view is made from.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/tensor/detail/source/array_types.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// A shape or strides as an argument: extents, or braces round integers of any type.
struct extents_argument {
    template <std::integral... Integers>
    extents_argument(Integers... each) : numbers{static_cast<std::int64_t>(each)...} {}
    extents_argument(extents all) noexcept : numbers(std::move(all)) {}

    extents numbers;
};

/// Whether the elements fill a block of memory without gaps or repeats, starting with the element at index 0.
ASSAY_API bool is_dense(const extents& shape, const extents& strides);

/// Where the `size()` elements of a range start. Throws if it can tell that they do not lie side by side.
template <element_range Range>
const range_element<Range>* start_of(const Range& range) {
    const range_element<Range>* start = std::data(range);
    bool side_by_side = true;
    if constexpr (strided_array<Range>) {
        const auto memory = memory_of(range);
        start = memory.origin;
        side_by_side = is_dense(memory.shape, memory.strides);
    } else if constexpr (requires { &range.begin()[1] == start; }) {
        const auto last = static_cast<std::ptrdiff_t>(std::size(range)) - 1;
        side_by_side = last < 0 || (&range.begin()[0] == start && &range.begin()[last] == start + last);
    }
    if (!side_by_side)
        throw error("the elements of this range do not lie side by side; give a tensor_view with strides");
    return start;
}

/// The strides, or row-major ones if none are given. Throws unless they and the shape can be a tensor's.
ASSAY_API extents checked_strides(const extents& shape, extents strides);

/// Throws if a view would reach outside a range of `held` elements, or must `fill` it and does not.
ASSAY_API void require_within(const extents& shape, const extents& strides, std::uint64_t held, bool fill);

}  // namespace assay::inline ASSAY_ABI::detail

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/view_arguments.hpp>
#endif
