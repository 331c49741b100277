/// Works out tensor_statistics in one pass, and tells a mask from the values beside it.
#pragma once

#include <assay/tensor/detail/measure/totals.hpp>
#include <assay/tensor/statistics.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace assay::inline ASSAY_ABI::detail {

inline error_statistics statistics_of(const totals& sums) noexcept {
    if (sums.count == 0) return {};
    const auto count = static_cast<double>(sums.count);
    const auto side = [&](const side_totals& of) {
        return side_statistics{of.max, of.min, of.sum.over({count}), of.squares.root().value()};
    };
    const scaled_real actual_norm = sums.actual.squares.root();
    const scaled_real expected_norm = sums.expected.squares.root();
    const scaled_real norms{actual_norm.fraction * expected_norm.fraction,
                            actual_norm.exponent + expected_norm.exponent};
    const scaled_real euclidean = sums.error_squares.root();
    const bool equal = sums.max_error == 0;
    return {sums.count,
            side(sums.actual),
            side(sums.expected),
            equal                 ? 1
            : norms.fraction == 0 ? quiet_nan
                                  : larger(-1.0, smaller(1.0, sums.products.over(norms))),
            euclidean.value(),
            equal                         ? 0
            : expected_norm.fraction == 0 ? infinity
                                          : euclidean.over(expected_norm),
            sums.max_error,
            sums.max_relative,
            static_cast<double>(sums.count - sums.beyond_1e_3) / count,
            static_cast<double>(sums.count - sums.beyond_5e_3) / count,
            sums.expected_zeros,
            sums.worst};
}

inline double largest_magnitude(const side_statistics& side) noexcept { return larger(side.max, -side.min); }

/// Masks are -1e4 (-9984 in bfloat16) or below, since exp() must take them to zero; positive ones are huge.
inline constexpr double shallow_mask = -9900;
inline constexpr double huge_mask = 1e8;
inline constexpr double least_mask_gap = 16;  ///< The factor by which a mask stands above all other values.

constexpr bool may_be_mask(double expected, double highest = shallow_mask) noexcept {
    return expected <= highest || expected >= huge_mask;
}

/// Whether `expected` is one of the values that `measured.unmasked` leaves out.
inline bool is_mask(const tensor_statistics& measured, double expected) noexcept {
    return measured.unmasked && may_be_mask(expected) &&
           std::abs(expected) > largest_magnitude(measured.unmasked->expected);
}

/// The figures that a rule should go by: those beside the mask, if there is one.
inline const error_statistics& telling_part(const tensor_statistics& measured) noexcept {
    return measured.unmasked ? *measured.unmasked : measured;
}

/// The metric that yields tensor_statistics.
class statistics_metric {
public:
    template <class Work>
    void add(const tensor_block<Work>& next) noexcept {
        size_ += next.size();
        // Blocks without a mask go into both totals, so they locate any error that would be the worst in either.
        const double to_beat = masks_.seen() ? unmasked_.max_error : all_.max_error;
        std::optional<totals> found = block_totals(next, to_beat);
        if (!found) {
            count_nonfinite(next);
            found = totals_where(next, to_beat, [](double) { return true; });
        }
        if (!mask_ruled_out_) add_unmasked(next, *found, to_beat);
        all_.merge(*found);
    }

    void merge(const statistics_metric& later) noexcept {
        size_ += later.size_;
        totals both = unmasked();
        both.merge(later.unmasked());
        unmasked_ = both;
        all_.merge(later.all_);
        masks_.merge(later.masks_);
        mask_ruled_out_ = mask_ruled_out_ || later.mask_ruled_out_;
        if (nonfinite_.mismatched == 0) nonfinite_.first_mismatch = later.nonfinite_.first_mismatch;
        nonfinite_.actual += later.nonfinite_.actual;
        nonfinite_.expected += later.nonfinite_.expected;
        nonfinite_.both_nan += later.nonfinite_.both_nan;
        nonfinite_.mismatched += later.nonfinite_.mismatched;
    }

    [[nodiscard]] tensor_statistics value() const noexcept {
        tensor_statistics measured{statistics_of(all_), size_, nonfinite_};
        if (has_mask()) measured.unmasked = statistics_of(unmasked_);
        return measured;
    }

private:
    /// The magnitudes of the values that may be a mask.
    struct mask_range {
        double least = 0;
        double most = 0;
        bool positive = false;

        [[nodiscard]] bool seen() const noexcept { return most != 0; }
        [[nodiscard]] bool stand_above(const totals& others) const noexcept {
            return least >= least_mask_gap * others.expected.largest_magnitude();
        }
        void merge(const mask_range& other) noexcept {
            if (other.seen()) least = seen() ? smaller(least, other.least) : other.least;
            most = larger(most, other.most);
            positive = positive || other.positive;
        }
    };

    [[nodiscard]] const totals& unmasked() const noexcept { return masks_.seen() ? unmasked_ : all_; }

    /// Large data with exact zeros also has a gap, but unlike a mask it takes many values.
    [[nodiscard]] bool has_mask() const noexcept {
        if (mask_ruled_out_ || !masks_.seen() || unmasked_.count == 0 || !masks_.stand_above(unmasked_)) return false;
        return masks_.most <= 4 * masks_.least || (!masks_.positive && unmasked_.expected.largest_magnitude() != 0);
    }

    template <class Work>
    void add_unmasked(const tensor_block<Work>& next, const totals& found, double to_beat) noexcept {
        const auto holds_mask = [&] {
            return may_be_mask(found.expected.min, highest_mask_) || may_be_mask(found.expected.max, highest_mask_);
        };
        if (!next.hints.complex && holds_mask()) {
            if (split(next, found, to_beat)) return;
            // Data that itself reaches -1e4 may still lie under a mask of -1e9.
            mask_ruled_out_ = highest_mask_ != shallow_mask || (masks_.seen() && masks_.least < huge_mask);
            highest_mask_ = -huge_mask;
            if (mask_ruled_out_) return;
            if (holds_mask()) {
                mask_ruled_out_ = !split(next, found, to_beat);
                return;
            }
        }
        if (masks_.seen()) unmasked_.merge(found);
    }

    /// Takes in a block's masks and its other values, unless they cannot be told apart.
    template <class Work>
    bool split(const tensor_block<Work>& next, const totals& found, double to_beat) noexcept {
        mask_range masks{found.expected.largest_magnitude(), found.expected.largest_magnitude(),
                         found.expected.max >= huge_mask};
        totals others = unmasked();
        others.merge(totals_where(next, to_beat, [&masks, highest = highest_mask_](double expected) {
            const bool masked = may_be_mask(expected, highest);
            masks.least = smaller(masks.least, masked ? std::abs(expected) : masks.least);
            return !masked;
        }));
        masks.merge(masks_);
        if (!masks.stand_above(others) || (masks.positive && masks.most > 4 * masks.least)) return false;
        masks_ = masks;
        unmasked_ = others;
        return true;
    }

    /// The totals of the finite pairs whose expected value `wanted` accepts.
    template <class Work, class Predicate>
    static totals totals_where(const tensor_block<Work>& next, double to_beat, Predicate wanted) noexcept {
        std::array<Work, block_size> actual;
        std::array<Work, block_size> expected;
        std::array<std::uint16_t, block_size> places;
        std::size_t kept = 0;
        for (std::size_t i = 0; i < next.size(); ++i) {
            actual[kept] = next.actual[i];
            expected[kept] = next.expected[i];
            places[kept] = static_cast<std::uint16_t>(i);
            kept += is_finite(actual[kept]) && is_finite(expected[kept]) && wanted(real_part(expected[kept])) ? 1U : 0U;
        }
        if (kept == 0) return {};
        totals found =
            *block_totals(tensor_block<Work>{{actual.data(), kept}, {expected.data(), kept}, 0, next.hints}, to_beat);
        found.worst.position = next.offset + places[static_cast<std::size_t>(found.worst.position)];
        return found;
    }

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
    totals unmasked_;  // Kept apart from all_ only once a mask has been seen.
    mask_range masks_;
    double highest_mask_ = shallow_mask;
    bool mask_ruled_out_ = false;
    nonfinite_statistics nonfinite_;
};

}  // namespace assay::inline ASSAY_ABI::detail
