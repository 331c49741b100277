/// The bodies of tensor/tensor.hpp.
#pragma once

#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/codec.hpp>
#include <assay/tensor/tensor.hpp>

#include <cstring>

namespace assay::inline ASSAY_ABI {

ASSAY_API tensor::tensor(detail::tensor_data data, extents shape)
    : data_(std::move(data)), shape_(std::move(shape)), size_(detail::element_count(shape_)) {}

ASSAY_API void tensor::read(std::uint64_t position, std::span<double> values) const {
    if (position > size_ || values.size() > size_ - position) throw error("cannot read past the end of a tensor");
    if (values.empty()) return;
    detail::read_buffer buffer;
    const std::byte* bytes = data_.source->read(position, values.size(), buffer);
    const double* widened = detail::widen(data_.stored, bytes, values.size(), values.data(), detail::best_kernels());
    if (widened != values.data()) std::memcpy(values.data(), widened, values.size_bytes());
    data_.source->confirm();
}

}  // namespace assay::inline ASSAY_ABI
