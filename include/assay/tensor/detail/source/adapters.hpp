/// Users' memory, sources and number types as tensor_data.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/tensor/detail/source/element_source.hpp>
#include <assay/tensor/source.hpp>

#include <cstring>
#include <memory>
#include <span>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Memory that `owner`, if there is one, keeps alive.
ASSAY_API shared_source source_in_memory(const void* origin, std::size_t element_size, const extents& shape,
                                         const extents& strides, const std::shared_ptr<const void>& owner);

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
tensor_data data_from(shared_source numbers) {
    if constexpr (converts_itself<Number>) {
        return {element_traits<Number>::type, std::make_shared<converting_source<Number>>(std::move(numbers)),
                dtype::f64};
    } else {
        return {element_traits<Number>::type, std::move(numbers)};
    }
}

}  // namespace assay::inline ASSAY_ABI::detail

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/adapters.hpp>
#endif
