/// A tensor in host memory that someone else owns.
///
///     assay::tensor_view flat(values);                        // any contiguous range
///     assay::tensor_view matrix(values, {rows, columns});     // row-major
///     assay::tensor_view padded(pointer, {rows, columns}, {leading_dimension, 1});
///     assay::tensor_view blas(pointer, {rows, columns}, {1, leading_dimension});  // column-major
#pragma once

#include <assay/tensor/element_traits.hpp>
#include <assay/tensor/shape.hpp>

#include <concepts>
#include <iterator>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI {
namespace detail {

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

}  // namespace detail

template <tensor_element Number>
class tensor_view {
public:
    using value_type = Number;

    /// Strides count elements, and may be zero or negative.
    template <std::convertible_to<const Number*> Pointer>
        requires(!detail::element_range<Pointer>)
    tensor_view(const Pointer& data, detail::extents_argument shape, detail::extents_argument strides = {})
        : data_(data), shape_(std::move(shape.numbers)), strides_(std::move(strides.numbers)) {
        size_ = detail::element_count(shape_);
        if (strides_.empty()) strides_ = detail::row_major_strides(shape_);
        if (strides_.size() != shape_.size()) reject("need one stride for each axis");
    }

    template <detail::element_range Range>
    explicit tensor_view(const Range& range) : tensor_view(std::data(range), {std::size(range)}) {}

    /// Throws if the view would reach outside the range or, without strides, leave part of it out.
    template <detail::element_range Range>
    tensor_view(const Range& range, detail::extents_argument shape, const detail::extents_argument& strides = {})
        : tensor_view(std::data(range), std::move(shape), strides) {
        const auto held = static_cast<std::uint64_t>(std::size(range));
        if (strides.numbers.empty() ? size_ != held : !stays_within(held)) {
            reject("do not fit a range of " + detail::counted(held, "element"));
        }
    }

    [[nodiscard]] const Number* origin() const noexcept { return data_; }  ///< The element at index 0.
    [[nodiscard]] const extents& shape() const noexcept { return shape_; }
    [[nodiscard]] const extents& strides() const noexcept { return strides_; }

private:
    [[nodiscard]] bool stays_within(std::uint64_t held) const noexcept {
        if (size_ == 0) return true;
        double last = 0;  // A double cannot overflow, and is exact for any range that fits in memory.
        for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
            if (strides_[axis] < 0 && shape_[axis] > 1) return false;
            last += static_cast<double>(shape_[axis] - 1) * static_cast<double>(strides_[axis]);
        }
        return last < static_cast<double>(held);
    }

    [[noreturn]] void reject(const std::string& problem) const {
        throw error("shape " + detail::extents_text(shape_) + " and strides " + detail::extents_text(strides_) + " " +
                    problem);
    }

    const Number* data_;
    extents shape_;
    extents strides_;
    std::uint64_t size_ = 0;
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
