/// The bodies of tensor/tensor.hpp.
#pragma once

#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/codec.hpp>
#include <assay/tensor/tensor.hpp>

#include <algorithm>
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

ASSAY_API void tensor::read_bytes(std::uint64_t position, std::span<std::byte> bytes) const {
    const std::size_t size = data_.element_size();
    if (bytes.size() % size != 0) throw error("cannot read a part of an element");
    if (position > size_ || bytes.size() / size > size_ - position) throw error("cannot read past the end of a tensor");
    constexpr std::size_t step = 1 << 18;
    detail::read_buffer buffer;
    for (std::size_t done = 0; done < bytes.size(); done += step) {
        const std::size_t length = (std::min)(step, bytes.size() - done);
        std::memcpy(bytes.data() + done, data_.source->read(position + done / size, length / size, buffer), length);
    }
    data_.source->confirm();
}

}  // namespace assay::inline ASSAY_ABI
