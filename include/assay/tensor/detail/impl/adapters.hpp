/// The bodies of tensor/detail/source/adapters.hpp.
#pragma once

#include <assay/tensor/detail/source/adapters.hpp>
#include <assay/tensor/detail/source/memory_source.hpp>

#include <memory>

namespace assay::inline ASSAY_ABI::detail {

ASSAY_API shared_source source_in_memory(const void* origin, std::size_t element_size, const extents& shape,
                                         const extents& strides, const std::shared_ptr<const void>& owner) {
    if (is_row_major(shape, strides)) return std::make_shared<memory_source>(origin, element_size, owner);
    return std::make_shared<strided_source>(origin, element_size, shape, strides, owner);
}

}  // namespace assay::inline ASSAY_ABI::detail
