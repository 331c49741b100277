/// Knows the arrays of other libraries by their members, so that none of those libraries is included.
#pragma once

#include <assay/core/error.hpp>
#include <assay/tensor/element_traits.hpp>
#include <assay/tensor/shape.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

template <class Range>
using range_element = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>;

template <class Range>
concept element_range = requires(const Range& range) { std::size(range); } && tensor_element<range_element<Range>>;

/// Whether a type shows that there may be more to its layout than data() and size(). As a concept, it would
/// fill error messages with all its terms.
// clang-format off
template <class Array>
inline constexpr bool hints_at_layout =
    requires(const Array& a) { a.rows(); } || requires(const Array& a) { a.rows; } || requires(const Array& a) { a.n_rows; } ||
    requires(const Array& a) { a.cols(); } || requires(const Array& a) { a.size1(); } || requires(const Array& a) { a.height(); } ||
    requires(const Array& a) { a.shape(); } || requires(const Array& a) { a.shape; } || requires(const Array& a) { a.sizes(); } ||
    requires(const Array& a) { a.dims(); } || requires(const Array& a) { a.dimensions(); } || requires(const Array& a) { a.extent(0); } ||
    requires(const Array& a) { a.stride(); } || requires(const Array& a) { a.stride(0); } || requires(const Array& a) { a.stride; } ||
    requires(const Array& a) { a.strides(); } || requires(const Array& a) { a.strides; } || requires(const Array& a) { a.pitch(); } ||
    requires(const Array& a) { a.layout(); } || requires(const Array& a) { a.device(); } || requires(const Array& a) { a.nrows(); } ||
    requires(const Array& a) { a.num_rows(); } || requires(const Array& a) { a.columns(); } || requires(const Array& a) { a.ld(); } ||
    requires(const Array& a) { a.ld; } || requires(const Array& a) { a.nrows; } || requires(const Array& a) { a.height; } ||
    requires(const Array& a) { a.step(); } || requires(const Array& a) { a.step; } || requires(const Array& a) { a.pitch; } ||
    requires(const Array& a) { a.ndim(); } || requires(const Array& a) { a.rank(); } || requires(const Array& a) { a.dims; };
// clang-format on

template <class Range>
concept flat_range = element_range<Range> && !hints_at_layout<Range>;

template <class Number>
struct strided_memory {
    const Number* origin;
    extents shape;
    extents strides;
    std::shared_ptr<const void> owner{};
};

template <class Numbers>
extents extents_of(const Numbers& numbers, std::size_t count) {
    extents all(count);
    for (std::size_t i = 0; i < count; ++i) all[i] = static_cast<std::int64_t>(numbers[i]);
    return all;
}

template <class Array>
concept eigen_matrix = requires(const Array& a) {
    Array::IsVectorAtCompileTime;
    a.rowStride();
} && element_range<Array>;

template <eigen_matrix Array>
strided_memory<range_element<Array>> memory_of(const Array& a) {
    if (Array::IsVectorAtCompileTime) return {a.data(), {a.size()}, {a.innerStride()}};
    return {a.data(), {a.rows(), a.cols()}, {a.rowStride(), a.colStride()}};
}

template <class Array>
concept eigen_tensor = requires(const Array& a) {
    Array::Layout;
    Array::NumIndices;
    a.dimension(0);
} && element_range<Array>;

template <eigen_tensor Array>
strided_memory<range_element<Array>> memory_of(const Array& a) {
    strided_memory<range_element<Array>> memory{a.data(), {}, {}};
    for (int axis = 0; axis < Array::NumIndices; ++axis)
        memory.shape.push_back(a.dimension(static_cast<std::size_t>(axis)));
    memory.strides = memory.shape;
    const bool row_major = static_cast<int>(Array::Layout) == 1;
    std::int64_t stride = 1;
    for (std::size_t i = 0; i < memory.shape.size(); ++i) {
        stride *= std::exchange(memory.strides[row_major ? memory.shape.size() - 1 - i : i], stride);
    }
    if (memory.origin == nullptr && stride != 0) throw error("this Eigen tensor is not in memory; evaluate it first");
    return memory;
}

template <class Array>
concept xtensor_array = requires(const Array& a, const std::int64_t* index) {
    a.strides();
    a.data_offset();
    &a.element(index, index) == a.data();
} && element_range<Array>;

template <xtensor_array Array>
strided_memory<range_element<Array>> memory_of(const Array& a) {
    const std::size_t rank = a.dimension();
    strided_memory<range_element<Array>> memory{a.data() + a.data_offset(), extents_of(a.shape(), rank),
                                                extents_of(a.strides(), rank)};
    // A view such as xt::real() has the strides of the array beneath it, which count other elements than its own.
    extents last = memory.shape;
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < rank; ++axis) offset += --last[axis] * memory.strides[axis];
    if (a.size() != 0 && &a.element(last.begin(), last.end()) != memory.origin + offset) {
        throw error("the strides of this xtensor view do not lead to its elements; copy it with xt::eval first");
    }
    return memory;
}

template <class Span>
concept strided_mdspan = requires(const Span& span) {
    span.accessor().access(span.data_handle(), 0);
    requires Span::is_always_strided();
} && tensor_element<typename Span::value_type>;

template <strided_mdspan Span>
strided_memory<typename Span::value_type> memory_of(const Span& span) {
    using number = typename Span::value_type;
    strided_memory<number> memory{nullptr, {}, {}};
    std::size_t first = 0;
    [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
        memory.shape = {static_cast<std::int64_t>(span.extent(Axis))...};
        memory.strides = {static_cast<std::int64_t>(span.stride(Axis))...};
        if (!span.empty()) first = static_cast<std::size_t>(span.mapping()((Axis * 0)...));
    }(std::make_index_sequence<Span::rank()>());
    if (span.empty()) return memory;

    const auto size = static_cast<std::size_t>(span.mapping().required_span_size());
    const auto at = [&](std::size_t offset) -> decltype(auto) {
        return span.accessor().access(span.data_handle(), offset);
    };
    if constexpr (requires {
                      { &at(0) } -> std::convertible_to<const number*>;
                  }) {
        memory.origin = &at(first);
        if (&at(size - 1) == &at(0) + (size - 1)) return memory;
    }
    // The accessor computes its elements, as one that scales or conjugates does.
    const std::shared_ptr<number[]> computed(new number[size]);  // NOLINT(*-c-arrays): a vector of bool has no data()
    for (std::size_t offset = 0; offset < size; ++offset) computed.get()[offset] = at(offset);
    memory.origin = computed.get() + first;
    memory.owner = computed;
    return memory;
}

template <class Array>
concept strided_array = eigen_matrix<Array> || eigen_tensor<Array> || xtensor_array<Array> || strided_mdspan<Array>;

template <class Described>
concept dl_tensor = requires(const Described& described) {
    described.device.device_type;
    described.dtype.lanes;
    described.byte_offset;
};

/// DLTensor, DLManagedTensor, or a pointer to either.
template <class Held>
concept dlpack_tensor =
    dl_tensor<std::remove_pointer_t<Held>> || dl_tensor<decltype(std::remove_pointer_t<Held>::dl_tensor)>;

template <class Rows>
constexpr bool is_nested() noexcept {
    if constexpr (!hints_at_layout<Rows> && requires(const Rows& rows) { std::size(rows), &rows[0]; }) {
        using row = std::remove_cvref_t<decltype(std::declval<const Rows&>()[0])>;
        if constexpr (flat_range<row>) {
            return true;
        } else if constexpr (!std::same_as<row, Rows>) {
            return is_nested<row>();
        }
    }
    return false;
}

/// Arrays or vectors of them, to any depth.
template <class Rows>
concept nested_range = is_nested<Rows>();

}  // namespace assay::inline ASSAY_ABI::detail
