/// Tells the wrong elements of a pair from the right ones, and notes where they lie.
#pragma once

#include <assay/tensor/detail/causes/index_set.hpp>
#include <assay/tensor/detail/causes/sampled_pair.hpp>

#include <array>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// The error above which an element is wrong: `least` at zero, rising with the expected magnitude up to `most`.
struct error_threshold {
    double least = 0;
    double slope = 0;
    double most = 0;

    [[nodiscard]] double at(double expected) const noexcept {
        return smaller(most, least + slope * std::abs(expected));
    }
    [[nodiscard]] error_threshold flat() const noexcept { return {most, 0, most}; }
};

inline double expected_rms(const sampled_pair& pair) noexcept {
    const error_statistics& unmasked = beside_mask(pair.failed.statistics);
    return unmasked.expected.l2norm / std::sqrt(static_cast<double>(larger<std::uint64_t>(unmasked.count, 1)));
}

/// Nothing if the sample shows that no part of the tensor is right.
inline std::optional<error_threshold> threshold_of_wrong(const sampled_pair& pair) {
    const double rms = expected_rms(pair);
    const double filler = beside_mask(pair.failed.statistics).worst.actual.real;
    double quiet = 0;
    double squares = 0;
    bool rest_is_filler = true;
    for (const sampled& each : pair.sample) {
        const bool plain = pair.is_plain(each.actual, each.expected);
        const double error = plain ? std::abs(each.actual - each.expected) : 0;
        if (error > pair.failed.noise * rms) {
            rest_is_filler =
                rest_is_filler && (each.actual == filler || error <= pair.failed.noise * std::abs(each.expected));
        } else {
            ++quiet;
            squares += (error * pair.unit) * (error * pair.unit);
        }
    }
    constexpr double least_quiet_share = 0.15;
    if (quiet == 0 || (!rest_is_filler && quiet < least_quiet_share * static_cast<double>(pair.sample.size())))
        return std::nullopt;
    if (rms == 0 || pair.failed.noise == 0) return error_threshold{};
    // `most` is the limit that auto_rule would set for one element, if the quiet elements were all there is.
    const double seen = std::sqrt(squares / quiet) / pair.unit / rms;
    const double peak = larger(budget_of(pair.failed.context.precision()).peak, 16 * seen);
    const double underflow = 2 * underflow_step(pair.failed.context);
    const double most = smaller(pair.tolerance, peak * pair.largest + underflow);
    const double slope = larger(pair.failed.noise, 8 * seen);
    return error_threshold{smaller(most, slope * rms + underflow), slope, most};
}

/// Where the wrong elements are, and how large the error of the others is.
class census {
public:
    census(const sampled_pair& pair, const error_threshold& limit)
        : threshold(limit),
          positions(pair.failed.expected.size(), false),
          pair_(pair),
          shape_(pair.failed.expected.shape()) {
        axes.reserve(shape_.size());
        for (const std::int64_t extent : shape_) axes.emplace_back(static_cast<std::uint64_t>(extent));
        scan(pair.failed.actual, pair.failed.expected, 0, [&](const tensor_block<double>& next) {
            if (pair_.all_plain() && add_if_right(next)) return true;
            for (std::size_t i = 0; i < next.size(); ++i) add(next.offset + i, next.actual[i], next.expected[i]);
            return true;
        });
    }

    error_threshold threshold;
    std::vector<index_set> axes;
    index_set positions;  ///< In the tensor taken as one row.
    std::uint64_t wrong = 0;
    std::uint64_t wrong_masks = 0;  ///< Of the wrong ones, those where a mask was expected,
    std::uint64_t lost = 0;         ///< those that are zero,
    std::uint64_t stray = 0;        ///< and those that should be.
    std::array<std::uint64_t, 3> first_wrong{};
    std::optional<double> only_value;  ///< What every wrong element holds, if they all hold the same.
    double right_squares = 0;          ///< Of the others' errors, in the pair's unit.
    double right_worst = 0;

private:
    bool add_if_right(const tensor_block<double>& part) noexcept {
        const misfit found = misfit_of(part, {.unit = pair_.unit});
        if (found.worst > threshold.least * pair_.unit) return false;
        right_squares += found.squares;
        right_worst = larger(right_worst, found.worst / pair_.unit);
        return true;
    }

    void add(std::uint64_t position, double actual, double expected) {
        if (!pair_.is_plain(actual, expected)) {
            if (pair_.agree(actual, expected)) return;
            ++wrong_masks;
        } else if (const double error = std::abs(actual - expected); error <= threshold.at(expected)) {
            right_squares += (error * pair_.unit) * (error * pair_.unit);
            right_worst = larger(right_worst, error);
            return;
        }
        if (wrong < first_wrong.size()) first_wrong[static_cast<std::size_t>(wrong)] = position;
        if (wrong++ == 0) only_value = actual;
        if (only_value != actual) only_value.reset();
        lost += actual == 0 ? 1U : 0U;
        stray += expected == 0 ? 1U : 0U;
        positions.insert(position);
        if (position >= row_end_) enter_row(position);
        axes.back().insert(position - row_start_);
    }

    void enter_row(std::uint64_t position) {
        const auto width = static_cast<std::uint64_t>(shape_.back());
        std::uint64_t row = position / width;
        row_start_ = row * width;
        row_end_ = row_start_ + width;
        for (std::size_t axis = shape_.size() - 1; axis-- > 0; row /= static_cast<std::uint64_t>(shape_[axis])) {
            axes[axis].insert(row % static_cast<std::uint64_t>(shape_[axis]));
        }
    }

    const sampled_pair& pair_;
    const extents& shape_;
    std::uint64_t row_start_ = 0;
    std::uint64_t row_end_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::causes
