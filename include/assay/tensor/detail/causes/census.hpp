/// Tells the wrong elements of a pair from the right ones, and notes where they lie.
#pragma once

#include <assay/tensor/detail/causes/index_set.hpp>
#include <assay/tensor/detail/causes/inquiry.hpp>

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

inline double expected_rms(const inquiry& about) noexcept {
    const error_statistics& telling = telling_part(about.pair.statistics);
    return telling.expected.l2norm / std::sqrt(static_cast<double>(larger<std::uint64_t>(telling.count, 1)));
}

/// Nothing if the sample shows that no part of the tensor is right.
inline std::optional<error_threshold> threshold_of_wrong(const inquiry& about) {
    const double rms = expected_rms(about);
    const double filler = telling_part(about.pair.statistics).worst.actual.real;
    double quiet = 0;
    double squares = 0;
    bool rest_is_filler = true;
    for (const sampled& each : about.sample) {
        const bool plain = about.is_plain(each.actual, each.expected);
        const double error = plain ? std::abs(each.actual - each.expected) : 0;
        if (error > about.pair.noise * rms) {
            rest_is_filler =
                rest_is_filler && (each.actual == filler || error <= about.pair.noise * std::abs(each.expected));
        } else {
            ++quiet;
            squares += (error * about.unit) * (error * about.unit);
        }
    }
    constexpr double least_quiet_share = 0.15;
    if (quiet == 0 || (!rest_is_filler && quiet < least_quiet_share * static_cast<double>(about.sample.size())))
        return std::nullopt;
    if (rms == 0 || about.pair.noise == 0) return error_threshold{};
    // `most` is the limit that auto_rule would set for one element, if the quiet elements were all there is.
    const double seen = std::sqrt(squares / quiet) / about.unit / rms;
    const double peak = larger(budget_of(about.pair.context.precision()).peak, 16 * seen);
    const double underflow = 2 * underflow_step(about.pair.context);
    const double most = smaller(about.tolerance, peak * about.largest + underflow);
    const double slope = larger(about.pair.noise, 8 * seen);
    return error_threshold{smaller(most, slope * rms + underflow), slope, most};
}

/// Where the wrong elements are, and how large the error of the others is.
class census {
public:
    census(const inquiry& about, const error_threshold& limit)
        : threshold(limit),
          positions(about.pair.expected.size(), false),
          about_(about),
          shape_(about.pair.expected.shape()) {
        axes.reserve(shape_.size());
        for (const std::int64_t extent : shape_) axes.emplace_back(static_cast<std::uint64_t>(extent));
        scan(about.pair.actual, about.pair.expected, 0, [&](const tensor_block<double>& next) {
            if (about_.all_plain() && add_if_right(next)) return true;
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
    double right_squares = 0;          ///< Of the others' errors, in the inquiry's unit.
    double right_worst = 0;

private:
    bool add_if_right(const tensor_block<double>& part) noexcept {
        const misfit found = misfit_of(part, {.unit = about_.unit});
        if (found.worst > threshold.least * about_.unit) return false;
        right_squares += found.squares;
        right_worst = larger(right_worst, found.worst / about_.unit);
        return true;
    }

    void add(std::uint64_t position, double actual, double expected) {
        if (!about_.is_plain(actual, expected)) {
            if (about_.agree(actual, expected)) return;
            ++wrong_masks;
        } else if (const double error = std::abs(actual - expected); error <= threshold.at(expected)) {
            right_squares += (error * about_.unit) * (error * about_.unit);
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

    const inquiry& about_;
    const extents& shape_;
    std::uint64_t row_start_ = 0;
    std::uint64_t row_end_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::causes
