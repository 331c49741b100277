/// Works out tensor_statistics in one pass.
#pragma once

#include <assay/tensor/detail/measure/masks.hpp>

#include <cstdint>
#include <optional>

namespace assay::inline ASSAY_ABI::detail {

class statistics_metric {
public:
    template <class Work>
    void add(const tensor_block<Work>& next) noexcept {
        size_ += next.size();
        // Blocks without a mask go into both totals, so they locate any error that would be the worst in either.
        const double to_beat = masks_.unmasked(all_).max_error;
        std::optional<totals> found = block_totals(next, to_beat);
        if (!found) {
            count_nonfinite(next);
            found = totals_where(next, to_beat, [](double) { return true; });
        }
        masks_.add(next, *found, all_);
        all_.merge(*found);
    }

    void merge(const statistics_metric& later) noexcept {
        size_ += later.size_;
        masks_.merge(all_, later.masks_, later.all_);
        all_.merge(later.all_);
        if (nonfinite_.mismatched == 0) nonfinite_.first_mismatch = later.nonfinite_.first_mismatch;
        nonfinite_.actual += later.nonfinite_.actual;
        nonfinite_.expected += later.nonfinite_.expected;
        nonfinite_.both_nan += later.nonfinite_.both_nan;
        nonfinite_.mismatched += later.nonfinite_.mismatched;
    }

    [[nodiscard]] tensor_statistics value() const noexcept {
        return {statistics_of(all_), size_, nonfinite_, masks_.value()};
    }

private:
    template <class Work>
    void count_nonfinite(const tensor_block<Work>& next) noexcept {
        for (std::size_t i = 0; i < next.size(); ++i) {
            const Work& actual = next.actual[i];
            const Work& expected = next.expected[i];
            if (is_finite(actual) && is_finite(expected)) continue;
            nonfinite_.actual += is_finite(actual) ? 0U : 1U;
            nonfinite_.expected += is_finite(expected) ? 0U : 1U;
            nonfinite_.both_nan += is_nan(actual) && is_nan(expected) ? 1U : 0U;
            if (!same_nonfinite(actual, expected) && nonfinite_.mismatched++ == 0)
                nonfinite_.first_mismatch = next.pair_at(i);
        }
    }

    std::uint64_t size_ = 0;
    totals all_;
    mask_finder masks_;
    nonfinite_statistics nonfinite_;
};

}  // namespace assay::inline ASSAY_ABI::detail
