/// Users' memory, sources and number types as tensor_data.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/tensor/detail/source/element_source.hpp>
#include <assay/tensor/detail/source/view_arguments.hpp>
#include <assay/tensor/source.hpp>

#include <cstring>
#include <memory>
#include <span>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Memory that `owner`, if there is one, keeps alive.
ASSAY_API shared_source source_in_memory(const void* origin, std::size_t element_size, const extents& shape,
                                         const extents& strides, const std::shared_ptr<const void>& owner);

/// Null unless the elements are dense or lie along one axis.
ASSAY_API shared_source source_in_storage_order(const void* origin, std::size_t element_size, const extents& shape,
                                                const extents& strides, const std::shared_ptr<const void>& owner);

/// The fields of a DLTensor.
struct dlpack_fields {
    const void* data;
    std::uint64_t byte_offset;
    int device_type;
    int code;
    int bits;
    int lanes;
    int ndim;
    const std::int64_t* shape;
    const std::int64_t* strides;
};

struct shaped_data {
    tensor_data data;
    extents shape;
};

/// Throws on device memory, and on a type that assay does not compare.
ASSAY_API shaped_data data_of_dlpack(const dlpack_fields& fields);

template <dlpack_tensor Held>
dlpack_fields fields_of(const Held& held) {
    if constexpr (std::is_pointer_v<Held>) {
        if (held == nullptr) throw error("the pointer to a DLPack tensor is null");
        return fields_of(*held);
    } else if constexpr (dl_tensor<Held>) {
        return {held.data,       held.byte_offset, static_cast<int>(held.device.device_type),
                held.dtype.code, held.dtype.bits,  held.dtype.lanes,
                held.ndim,       held.shape,       held.strides};
    } else {
        return fields_of(held.dl_tensor);
    }
}

/// `Source` is a tensor_source, or a reference to one.
template <class Source>
class user_source final : public element_source {
public:
    explicit user_source(Source source) : source_(std::forward<Source>(source)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        using number = typename std::remove_reference_t<Source>::value_type;
        std::byte* const room = buffer.room_for(count * sizeof(number));
        source_.read(position, std::span<number>(reinterpret_cast<number*>(room), count));
        return room;
    }

private:
    Source source_;
};

/// Gives doubles for a number type whose element_traits convert it.
template <class Number>
class converting_source final : public element_source {
public:
    explicit converting_source(shared_source numbers) noexcept : numbers_(std::move(numbers)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        read_buffer unconverted;
        const auto* numbers = reinterpret_cast<const Number*>(numbers_->read(position, count, unconverted));
        std::byte* const room = buffer.room_for(count * sizeof(double));
        for (std::size_t i = 0; i < count; ++i) {
            const double converted = element_traits<Number>::to_double(numbers[i]);
            std::memcpy(room + i * sizeof converted, &converted, sizeof converted);
        }
        return room;
    }

private:
    shared_source numbers_;
};

template <tensor_element Number>
tensor_data data_from(shared_source numbers, shared_source in_storage_order = {}) {
    if constexpr (converts_itself<Number>) {
        const auto converted = [](const shared_source& given) {
            return given ? std::make_shared<converting_source<Number>>(given) : nullptr;
        };
        return {element_traits<Number>::type, converted(numbers), dtype::f64, converted(in_storage_order)};
    } else {
        return {element_traits<Number>::type, std::move(numbers), element_traits<Number>::type,
                std::move(in_storage_order)};
    }
}

template <class Number>
shaped_data data_of_matrix(const strided_memory<Number>& memory) {
    const auto& [origin, shape, strides, owner] = memory;
    return {data_from<Number>(source_in_memory(origin, sizeof(Number), shape, strides, owner),
                              source_in_storage_order(origin, sizeof(Number), shape, strides, owner)),
            shape};
}

}  // namespace assay::inline ASSAY_ABI::detail

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/adapters.hpp>
#endif
