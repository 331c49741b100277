/// A tensor in host memory that someone else owns.
///
///     assay::tensor_view flat(values);                        // any contiguous range
///     assay::tensor_view matrix(values, {rows, columns});     // row-major
///     assay::tensor_view padded(pointer, {rows, columns}, {leading_dimension, 1});
///     assay::tensor_view blas(pointer, {rows, columns}, {1, leading_dimension});  // column-major
#pragma once

#include <assay/core/error.hpp>
#include <assay/tensor/detail/source/view_arguments.hpp>

#include <concepts>
#include <iterator>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI {

template <tensor_element Number>
class tensor_view {
public:
    using value_type = Number;

    /// Strides count elements, and may be zero or negative.
    template <std::convertible_to<const Number*> Pointer>
        requires(!detail::element_range<Pointer>)
    tensor_view(const Pointer& data, detail::extents_argument shape, detail::extents_argument strides = {})
        : data_(data),
          shape_(std::move(shape.numbers)),
          strides_(detail::checked_strides(shape_, std::move(strides.numbers))) {}

    template <detail::element_range Range>
    explicit tensor_view(const Range& range) : tensor_view(detail::start_of(range), {std::size(range)}) {}

    /// Throws if the view would reach outside the range or, without strides, leave part of it out.
    template <detail::element_range Range>
    tensor_view(const Range& range, detail::extents_argument shape, const detail::extents_argument& strides = {})
        : tensor_view(detail::start_of(range), std::move(shape), strides) {
        detail::require_within(shape_, strides_, static_cast<std::uint64_t>(std::size(range)), strides.numbers.empty());
    }

    [[nodiscard]] const Number* origin() const noexcept { return data_; }  ///< The element at index 0.
    [[nodiscard]] const extents& shape() const noexcept { return shape_; }
    [[nodiscard]] const extents& strides() const noexcept { return strides_; }

private:
    const Number* data_;
    extents shape_;
    extents strides_;
};

template <class Number>
tensor_view(Number*, detail::extents_argument, detail::extents_argument = {})
    -> tensor_view<std::remove_const_t<Number>>;
template <detail::element_range Range>
    requires(!std::is_array_v<Range>)
tensor_view(const Range&, detail::extents_argument, detail::extents_argument = {})
    -> tensor_view<detail::range_element<Range>>;
template <detail::element_range Range>
tensor_view(const Range&) -> tensor_view<detail::range_element<Range>>;

}  // namespace assay::inline ASSAY_ABI
