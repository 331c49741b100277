/// A tensor whose type is known at run time, wherever its data is: in memory, in a file or in an archive.
///
///     const assay::tensor borrowed(assay::tensor_view(values, {rows, columns}));
///     const assay::tensor owning(std::move(values), {rows, columns});
#pragma once

#include <assay/tensor/detail/source/adapters.hpp>
#include <assay/tensor/detail/source/nested_source.hpp>
#include <assay/tensor/element.hpp>
#include <assay/tensor/source.hpp>
#include <assay/tensor/view.hpp>

#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class tensor;

namespace detail {
inline tensor make_tensor(tensor_data data, extents shape);
inline const tensor_data& data_of(const tensor& source) noexcept;
}  // namespace detail

/// Cheap to copy: copies share the data, which is read on demand.
class tensor {
public:
    /// The memory that `view` shows must outlive the tensor.
    template <class Number>
    explicit tensor(const tensor_view<Number>& view) : tensor(data_in(view, {}), view.shape()) {}

    /// Keeps `values`, which are in row-major order. Throws unless they fill the shape.
    template <tensor_element Number>
    tensor(std::vector<Number> values, detail::extents_argument shape) : tensor(tensor_view(values, std::move(shape))) {
        const auto kept = std::make_shared<const std::vector<Number>>(std::move(values));
        data_ = data_in(tensor_view(*kept, shape_), kept);
    }

    /// Keeps `source`.
    template <tensor_source Source>
    explicit tensor(Source source)
        : tensor({element_traits<typename Source::value_type>::type, nullptr}, source.shape()) {
        data_ = detail::data_from<typename Source::value_type>(
            std::make_shared<detail::user_source<Source>>(std::move(source)));
    }

    [[nodiscard]] dtype type() const noexcept { return data_.type; }
    [[nodiscard]] const extents& shape() const noexcept { return shape_; }
    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

    /// Fills `values` from `position` on, in row-major order. Of complex elements it gives the real parts.
    ASSAY_API void read(std::uint64_t position, std::span<double> values) const;

    /// As read(), but exactly: the elements as stored_type() holds them. That is type(), or float64 for a number type
    /// that converts itself.
    ASSAY_API void read_bytes(std::uint64_t position, std::span<std::byte> bytes) const;
    [[nodiscard]] dtype stored_type() const noexcept { return data_.stored; }

private:
    friend tensor detail::make_tensor(detail::tensor_data, extents);
    friend const detail::tensor_data& detail::data_of(const tensor&) noexcept;

    ASSAY_API tensor(detail::tensor_data data, extents shape);

    template <class Number>
    static detail::tensor_data data_in(const tensor_view<Number>& view, const std::shared_ptr<const void>& owner) {
        return detail::data_from<Number>(
            detail::source_in_memory(view.origin(), sizeof(Number), view.shape(), view.strides(), owner));
    }

    detail::tensor_data data_;
    extents shape_;
    std::uint64_t size_;
};

inline tensor detail::make_tensor(tensor_data data, extents shape) { return {std::move(data), std::move(shape)}; }
inline const detail::tensor_data& detail::data_of(const tensor& source) noexcept { return source.data_; }

/// Admits an array type of your own. `view` returns a tensor_view, a tensor_source or a tensor.
///
///     template <> struct assay::tensor_traits<my_matrix> {
///         static auto view(const my_matrix& m) {
///             return assay::tensor_view(m.data(), {m.rows(), m.cols()}, {m.ld(), 1});
///         }
///     };
template <class Array>
struct tensor_traits {};

namespace detail {

template <class Tensor>
concept known_layout = requires(const Tensor& given) { tensor_traits<Tensor>::view(given); } ||
                       std::same_as<Tensor, tensor> || std::same_as<Tensor, tensor_view<typename Tensor::value_type>> ||
                       tensor_source<Tensor> || tensor_element<Tensor> || detail::flat_range<Tensor> ||
                       detail::nested_range<Tensor> || detail::strided_array<Tensor> || detail::dlpack_tensor<Tensor>;

/// An error message lists every term of a concept, but stops at a variable.
template <class Tensor>
inline constexpr bool has_known_layout = known_layout<Tensor>;

}  // namespace detail

/// Anything whose layout assay knows. docs/tensors.md lists the types.
template <class Tensor>
concept comparable_tensor = detail::has_known_layout<Tensor>;

/// Borrows `given`, which must outlive the tensor. Throws on a device tensor, and on rows that differ in length.
template <comparable_tensor Tensor>
tensor tensor_of(const Tensor& given) {
    using namespace detail;
    const auto made_of = [](shaped_data made) { return make_tensor(std::move(made.data), std::move(made.shape)); };
    if constexpr (requires { tensor_traits<Tensor>::view(given).origin(); }) {
        const auto view = tensor_traits<Tensor>::view(given);
        return made_of(
            data_of_matrix<typename decltype(view)::value_type>({view.origin(), view.shape(), view.strides()}));
    } else if constexpr (requires { tensor_traits<Tensor>::view(given); }) {
        return tensor(tensor_traits<Tensor>::view(given));
    } else if constexpr (tensor_source<Tensor>) {
        return make_tensor(data_from<typename Tensor::value_type>(std::make_shared<user_source<const Tensor&>>(given)),
                           given.shape());
    } else if constexpr (tensor_element<Tensor>) {
        return made_of(data_of_matrix<Tensor>({&given, {}, {}}));
    } else if constexpr (flat_range<Tensor>) {
        return tensor(tensor_view<range_element<Tensor>>(given));
    } else if constexpr (strided_array<Tensor>) {
        return made_of(data_of_matrix(memory_of(given)));
    } else if constexpr (nested_range<Tensor>) {
        const auto source = std::make_shared<nested_source<Tensor>>(given);
        return make_tensor(data_from<typename nested_source<Tensor>::number>(source, source), source->shape());
    } else if constexpr (dlpack_tensor<Tensor>) {
        return made_of(data_of_dlpack(fields_of(given)));
    } else {
        return tensor(given);
    }
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/tensor.hpp>
#endif
