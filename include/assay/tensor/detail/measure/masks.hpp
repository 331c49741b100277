/// Tells a mask, such as -1e9 among attention scores, from the values beside it.
#pragma once

#include <assay/tensor/detail/measure/totals.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI::detail {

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

/// The figures of the positions that are not masked; of all positions if there is no mask.
inline const error_statistics& beside_mask(const tensor_statistics& measured) noexcept {
    return measured.unmasked ? *measured.unmasked : measured;
}

/// Keeps the totals of the values beside a mask, for as long as the blocks look as if there were one.
class mask_finder {
public:
    /// `all` are the totals of every block so far. Until a mask is seen, they are also those beside the mask.
    [[nodiscard]] const totals& unmasked(const totals& all) const noexcept { return masks_.seen() ? unmasked_ : all; }

    /// `found` are the block's totals, and `earlier` those of all blocks before it.
    template <class Work>
    void add(const tensor_block<Work>& next, const totals& found, const totals& earlier) noexcept {
        if (ruled_out_) return;
        const auto holds_mask = [&] {
            return may_be_mask(found.expected.min, highest_mask_) || may_be_mask(found.expected.max, highest_mask_);
        };
        if (!next.hints.complex && holds_mask()) {
            if (split(next, found, earlier)) return;
            // Data that itself reaches -1e4 may still lie under a mask of -1e9.
            ruled_out_ = highest_mask_ != shallow_mask || (masks_.seen() && masks_.least < huge_mask);
            highest_mask_ = -huge_mask;
            if (ruled_out_) return;
            if (holds_mask()) {
                ruled_out_ = !split(next, found, earlier);
                return;
            }
        }
        if (masks_.seen()) unmasked_.merge(found);
    }

    void merge(const totals& all, const mask_finder& later, const totals& all_of_later) noexcept {
        unmasked_ = unmasked(all);
        unmasked_.merge(later.unmasked(all_of_later));
        masks_.merge(later.masks_);
        ruled_out_ = ruled_out_ || later.ruled_out_;
    }

    /// Nothing if there is no mask. Large data with exact zeros also has a gap, but unlike a mask it takes many values.
    [[nodiscard]] std::optional<error_statistics> value() const noexcept {
        if (ruled_out_ || !masks_.seen() || unmasked_.count == 0 || !masks_.stand_above(unmasked_)) return std::nullopt;
        const bool is_mask =
            masks_.most <= 4 * masks_.least || (!masks_.positive && unmasked_.expected.largest_magnitude() != 0);
        return is_mask ? std::optional(statistics_of(unmasked_)) : std::nullopt;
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

    /// Takes in a block's masks and its other values, unless they cannot be told apart.
    template <class Work>
    bool split(const tensor_block<Work>& next, const totals& found, const totals& earlier) noexcept {
        mask_range masks{found.expected.largest_magnitude(), found.expected.largest_magnitude(),
                         found.expected.max >= huge_mask};
        totals others = unmasked(earlier);
        others.merge(totals_where(next, others.max_error, [&masks, highest = highest_mask_](double expected) {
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

    totals unmasked_;
    mask_range masks_;
    double highest_mask_ = shallow_mask;
    bool ruled_out_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
