/// The built-in diagnoses, in the order in which they are tried.
#pragma once

#include <assay/tensor/detail/causes/extent.hpp>
#include <assay/tensor/detail/causes/groups.hpp>
#include <assay/tensor/detail/causes/margins.hpp>
#include <assay/tensor/detail/causes/placement.hpp>
#include <assay/tensor/detail/causes/pointwise.hpp>
#include <assay/tensor/detail/causes/reordering.hpp>
#include <assay/tensor/detail/causes/values.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI::detail::causes {

inline std::optional<diagnosis> moved_values(const sampled_pair& pair) {
    origin_probe probe(pair);
    if (auto found = layout(pair, probe)) return found;
    return pair.failed.actual.shape() == pair.failed.expected.shape() ? shift(pair, probe) : std::nullopt;
}

inline std::optional<diagnosis> of_real_pair(const failed_pair& failed) {
    const sampled_pair pair(failed);
    if (failed.actual.shape() != failed.expected.shape()) return moved_values(pair);
    if (const nonfinite_statistics& odd = failed.statistics.nonfinite; odd.mismatched != 0) {
        // A mask of -inf moves with the other values, or is left out with them.
        auto found = odd.expected != 0 ? moved_values(pair) : std::nullopt;
        const bool others_wrong = beside_mask(failed.statistics).max_abs_err > pair.tolerance;
        return !found && odd.actual <= odd.expected && others_wrong ? region_or_outliers(pair) : found;
    }
    for (const auto cause : {scale_or_offset, precision, widened, moved_values, leading_dimension, region_or_outliers,
                             reordered, border, other_activation, channel_or_row_scale, other_function}) {
        if (auto found = cause(pair)) return found;
    }
    return std::nullopt;
}

/// Gives each complex element as two real ones.
class parts_source final : public element_source {
public:
    explicit parts_source(tensor_data complex) noexcept : complex_(std::move(complex)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::size_t skipped = position % 2;
        return complex_.source->read(position / 2, (skipped + count + 1) / 2, buffer) +
               skipped * complex_.element_size() / 2;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return complex_.source->is_sequential(); }

private:
    tensor_data complex_;
};

/// Complex data as real data with a last axis of two.
inline tensor as_parts(const tensor& complex) {
    extents shape = complex.shape();
    shape.push_back(2);
    const dtype part = complex.type() == dtype::c64 ? dtype::f32 : dtype::f64;
    return make_tensor({part, std::make_shared<parts_source>(data_of(complex))}, std::move(shape));
}

inline std::optional<diagnosis> of_complex_pair(const failed_pair& pair) {
    if (!is_complex(data_of(pair.actual).stored) || !is_complex(data_of(pair.expected).stored) ||
        pair.expected.shape().size() == most_axes)
        return std::nullopt;
    const tensor actual = as_parts(pair.actual);
    const tensor expected = as_parts(pair.expected);
    std::optional<diagnosis> found = of_real_pair({actual, expected, pair.statistics, pair.context, pair.noise});
    if (!found || found->cause == "scale" || found->cause == "precision") return found;
    found->evidence += " (counting real and imaginary parts as a last axis)";
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
