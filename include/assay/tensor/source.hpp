/// The concept of a tensor that computes or decodes its elements when they are asked for, as block-quantised data must.
///
///     struct ramp {
///         using value_type = float;
///         assay::extents shape() const { return {1000}; }
///         void read(std::uint64_t position, std::span<float> values) const {
///             for (float& each : values) each = static_cast<float>(position++);
///         }
///     };
///     assay::compare(output, ramp{});
#pragma once

#include <assay/tensor/element_traits.hpp>
#include <assay/tensor/shape.hpp>

#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>

namespace assay::inline ASSAY_ABI {

/// `read` fills `values` with the elements from `position` on, in row-major order. Any range may be asked for, more
/// than once, and by several threads at once.
template <class Source>
concept tensor_source =
    tensor_element<typename Source::value_type> && std::is_trivially_copyable_v<typename Source::value_type> &&
    requires(const Source& source, std::uint64_t position, std::span<typename Source::value_type> values) {
        { source.shape() } -> std::convertible_to<extents>;
        source.read(position, values);
    };

}  // namespace assay::inline ASSAY_ABI
