/// What a tensor_view is made from.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/tensor/element_traits.hpp>
#include <assay/tensor/shape.hpp>

#include <concepts>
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

template <class Range>
using range_element = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>;

template <class Range>
concept element_range = requires(const Range& range) { std::size(range); } && tensor_element<range_element<Range>>;

/// The strides, or row-major ones if none are given. Throws unless they and the shape can be a tensor's.
ASSAY_API extents checked_strides(const extents& shape, extents strides);

/// Throws if a view would reach outside a range of `held` elements, or must `fill` it and does not.
ASSAY_API void require_within(const extents& shape, const extents& strides, std::uint64_t held, bool fill);

}  // namespace assay::inline ASSAY_ABI::detail

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/view_arguments.hpp>
#endif
