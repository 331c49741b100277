/// A tensor that is worked out from others, a range of elements at a time.
#pragma once

#include <assay/tensor/tensor.hpp>

#include <array>
#include <span>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// A tensor_source whose element at each position is `combine(position, elements of the inputs there)`.
template <std::size_t Count, class Combine>
struct derived_source {
    using value_type = double;

    std::array<tensor, Count> inputs;  ///< Of one size. The first gives the shape.
    Combine combine;

    [[nodiscard]] const extents& shape() const noexcept { return inputs[0].shape(); }

    void read(std::uint64_t position, std::span<double> values) const {
        constexpr std::size_t step = 1 << 13;
        std::vector<double> pieces(Count * (values.size() < step ? values.size() : step));
        for (std::size_t done = 0; done < values.size(); done += step) {
            const std::size_t size = values.size() - done < step ? values.size() - done : step;
            for (std::size_t input = 0; input < Count; ++input)
                inputs[input].read(position + done, std::span(pieces).subspan(input * size, size));
            for (std::size_t i = 0; i < size; ++i) {
                std::array<double, Count> there;
                for (std::size_t input = 0; input < Count; ++input) there[input] = pieces[input * size + i];
                values[done + i] = combine(position + done + i, there);
            }
        }
    }
};

/// It has the type of the first input, though its elements are worked out in double.
template <std::size_t Count, class Combine>
tensor derived_from(std::array<tensor, Count> inputs, Combine combine) {
    const dtype type = inputs[0].type();
    const tensor made(derived_source<Count, Combine>{std::move(inputs), std::move(combine)});
    return make_tensor({type, data_of(made).source, dtype::f64}, made.shape());
}

}  // namespace assay::inline ASSAY_ABI::detail
