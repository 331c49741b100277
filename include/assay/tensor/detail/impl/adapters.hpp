/// The bodies of tensor/detail/source/adapters.hpp.
#pragma once

#include <assay/tensor/detail/source/adapters.hpp>
#include <assay/tensor/detail/source/memory_source.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

ASSAY_API shared_source source_in_memory(const void* origin, std::size_t element_size, const extents& shape,
                                         const extents& strides, const std::shared_ptr<const void>& owner) {
    if (is_row_major(shape, strides)) return std::make_shared<memory_source>(origin, element_size, owner);
    return std::make_shared<strided_source>(origin, element_size, shape, strides, owner);
}

ASSAY_API shared_source source_in_storage_order(const void* origin, std::size_t element_size, const extents& shape,
                                                const extents& strides, const std::shared_ptr<const void>& owner) {
    if (is_dense(shape, strides)) return std::make_shared<memory_source>(origin, element_size, owner);
    const auto long_axes = std::count_if(shape.begin(), shape.end(), [](std::int64_t extent) { return extent > 1; });
    return long_axes == 1 ? source_in_memory(origin, element_size, shape, strides, owner) : nullptr;
}

inline dtype dlpack_type(int code, int bits) {
    using enum dtype;
    // By DLPack's type codes: int, uint, float, a handle, bfloat, complex, bool, and then the 8-bit floats.
    constexpr std::array<std::pair<int, dtype>, 20> codes{
        {{0, i8},      {0, i16},      {0, i32},          {0, i64},      {1, u8},           {1, u16},     {1, u32},
         {1, u64},     {2, f16},      {2, f32},          {2, f64},      {4, bf16},         {5, c64},     {5, c128},
         {6, boolean}, {10, f8_e4m3}, {11, f8_e4m3fnuz}, {12, f8_e5m2}, {13, f8_e5m2fnuz}, {14, f8_e8m0}}};
    for (const auto& [known, type] : codes) {
        if (known == code && static_cast<int>(8 * facts(type).size) == bits) return type;
    }
    throw error(concat({"DLPack's type ", std::to_string(code), " of ", std::to_string(bits),
                        " bits is not one that assay compares"}));
}

ASSAY_API shaped_data data_of_dlpack(const dlpack_fields& fields) {
    constexpr std::array host_memory{1, 3, 11};  // The CPU's, and what CUDA and ROCm have pinned.
    if (std::count(host_memory.begin(), host_memory.end(), fields.device_type) == 0) {
        throw error(concat({"the tensor is on a device (DLPack's device type ", std::to_string(fields.device_type),
                            "); copy it to the host first"}));
    }
    const dtype type = dlpack_type(fields.code, fields.bits);
    if (fields.ndim < 0 || fields.lanes < 1)
        throw error("the DLPack tensor has a negative number of axes, or no lanes");
    extents shape(fields.shape, fields.shape + fields.ndim);
    extents strides = checked_strides(
        shape, fields.strides == nullptr ? extents() : extents(fields.strides, fields.strides + fields.ndim));
    if (fields.lanes > 1) {
        for (std::int64_t& stride : strides) stride *= fields.lanes;
        shape.push_back(fields.lanes);
        strides.push_back(1);
    }
    if (fields.data == nullptr && element_count(shape) != 0) throw error("the DLPack tensor has no data");
    const std::byte* const origin = static_cast<const std::byte*>(fields.data) + fields.byte_offset;
    const std::size_t size = facts(type).size;
    return {{type, source_in_memory(origin, size, shape, strides, {}), type,
             source_in_storage_order(origin, size, shape, strides, {})},
            shape};
}

}  // namespace assay::inline ASSAY_ABI::detail
