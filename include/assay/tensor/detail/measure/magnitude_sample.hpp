/// The median of a few evenly spread expected magnitudes.
#pragma once

#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/metric.hpp>

#include <algorithm>
#include <array>

namespace assay::inline ASSAY_ABI::detail {

class magnitude_sample {
public:
    explicit magnitude_sample(std::uint64_t size) noexcept : step_((size / most_samples + 1) | 1U) {}

    template <class Work>
    void add(const tensor_block<Work>& next) noexcept {
        for (std::uint64_t i = (step_ - next.offset % step_) % step_; i < next.size(); i += step_) {
            const double size = magnitude(next.expected[static_cast<std::size_t>(i)]);
            if (size != 0 && is_finite(size)) sizes_[count_++] = size;
        }
    }

    void merge(const magnitude_sample& later) noexcept {
        for (std::size_t i = 0; i < later.count_; ++i) sizes_[count_++] = later.sizes_[i];
    }

    [[nodiscard]] double value() const noexcept {
        std::array<double, most_samples> sorted = sizes_;
        std::nth_element(sorted.data(), sorted.data() + count_ / 2, sorted.data() + count_);
        return sorted[count_ / 2];
    }

private:
    static constexpr std::size_t most_samples = 32;

    std::uint64_t step_;  // Odd, so that the samples do not keep to one column.
    std::array<double, most_samples> sizes_{};
    std::size_t count_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
