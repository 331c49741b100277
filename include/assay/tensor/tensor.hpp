/// A tensor whose type is known at run time, wherever its data is: in memory, in a file or in an archive.
///
///     const assay::tensor borrowed(assay::tensor_view(values, {rows, columns}));
///     const assay::tensor owning(std::move(values), {rows, columns});
#pragma once

#include <assay/tensor/detail/source/chunk_source.hpp>
#include <assay/tensor/detail/source/codec.hpp>
#include <assay/tensor/view.hpp>

#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class tensor;

namespace detail {

/// `chunks` gives the elements in row-major order, in this machine's byte order.
struct tensor_data {
    const codec* format;
    shared_chunks chunks;

    const std::byte* bytes(std::uint64_t position, std::size_t count, chunk_storage& storage) const {
        return chunks->read(position * format->size, count * format->size, storage);
    }
};

inline tensor make_tensor(tensor_data data, extents shape);
inline const tensor_data& data_of(const tensor& source) noexcept;

}  // namespace detail

/// Cheap to copy: copies share the data, which is read on demand.
class tensor {
public:
    /// The memory that `view` shows must outlive the tensor.
    template <class Number>
    explicit tensor(const tensor_view<Number>& view)
        : tensor({&detail::codec_of<detail::format_of<Number>>, nullptr}, view.shape()) {
        data_.chunks.reset(detail::is_row_major(shape_, view.strides())
                               ? static_cast<detail::chunk_source*>(new detail::memory_chunks(view.origin()))
                               : new detail::strided_chunks(view.origin(), sizeof(Number), shape_, view.strides()));
    }

    /// Keeps `values`, which are in row-major order. Throws unless they fill the shape.
    template <tensor_element Number>
    tensor(std::vector<Number> values, detail::extents_argument shape) : tensor(tensor_view(values, std::move(shape))) {
        const auto kept = std::make_shared<const std::vector<Number>>(std::move(values));
        data_.chunks = std::make_shared<detail::memory_chunks>(kept->data(), kept);
    }

    [[nodiscard]] dtype type() const noexcept { return data_.format->type; }
    [[nodiscard]] const extents& shape() const noexcept { return shape_; }
    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

    /// Fills `values` from `position` on, in row-major order. Of complex elements it gives the real parts.
    void read(std::uint64_t position, std::span<double> values) const {
        if (position > size_ || values.size() > size_ - position) throw error("cannot read past the end of a tensor");
        if (values.empty()) return;
        detail::chunk_storage storage;
        const double* widened =
            data_.format->to_double(data_.bytes(position, values.size(), storage), values.size(), values.data(), {});
        if (widened != values.data()) std::memcpy(values.data(), widened, values.size_bytes());
        data_.chunks->confirm();
    }

private:
    friend tensor detail::make_tensor(detail::tensor_data, extents);
    friend const detail::tensor_data& detail::data_of(const tensor&) noexcept;

    tensor(detail::tensor_data data, extents shape)
        : data_(std::move(data)), shape_(std::move(shape)), size_(detail::element_count(shape_)) {}

    detail::tensor_data data_;
    extents shape_;
    std::uint64_t size_;
};

inline tensor detail::make_tensor(tensor_data data, extents shape) { return {std::move(data), std::move(shape)}; }
inline const detail::tensor_data& detail::data_of(const tensor& source) noexcept { return source.data_; }

/// A contiguous range, a tensor_view, or a tensor read from a file.
template <class Tensor>
concept comparable_tensor = std::same_as<Tensor, tensor> || detail::element_range<Tensor> ||
                            std::same_as<Tensor, tensor_view<typename Tensor::value_type>>;

namespace detail {

template <comparable_tensor Tensor>
tensor as_tensor(const Tensor& given) {
    if constexpr (std::same_as<Tensor, tensor>) {
        return given;
    } else if constexpr (element_range<Tensor>) {
        return tensor(tensor_view<range_element<Tensor>>(given));
    } else {
        return tensor(given);
    }
}

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI
