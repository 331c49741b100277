/// Judges one series: whether it is worse now than it once was, and whether its newest value or its silence is suspect.
#pragma once

#include <assay/core/detail/float_bits.hpp>
#include <assay/stats/detail/lasting_rise.hpp>
#include <assay/trend/detail/judge/levels.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

/// A series without its gaps.
struct observations {
    std::vector<double> values;
    std::vector<std::size_t> rows;  ///< Where in the history each value stands.

    observations(std::span<const double> column, std::size_t first_row, std::size_t end_row) {
        for (std::size_t row = first_row; row < end_row; ++row) {
            if (!is_finite(column[row])) continue;
            values.push_back(column[row]);
            rows.push_back(row);
        }
    }
};

struct criterion {
    double threshold = 0;
    bool higher_is_better = false;

    [[nodiscard]] double worsening(double from, double to) const noexcept {
        return higher_is_better ? from - to : to - from;
    }

    /// A change of exactly the threshold passes, whichever way it was rounded.
    [[nodiscard]] bool is_exceeded(double from, double to) const noexcept {
        return worsening(from, to) > (threshold + 1e-9) * std::abs(from);
    }
};

enum class standing {
    fine,
    improved,  ///< It is at its best, and was worse by more than the threshold.
    doubtful,  ///< Its levels are past the threshold, but noise could have put them there.
    regressed
};

/// How a series came to its present level. Positions count values, not rows.
struct course {
    level present{};
    level reference{};  ///< The best level on the way; for a series that improved, the level that it left.
    standing stands = standing::fine;
    bool drifted = false;              ///< Much of the way from the reference was gradual.
    std::vector<std::size_t> steps{};  ///< Those away from the reference that have not been undone.
    std::size_t largest_step = 0;
};

/// Divides the change through `levels` among steps and drift. A gain undoes the latest losses first.
inline void attribute_change(std::span<const level> levels, const criterion& limit, course& found) {
    struct loss {
        std::optional<std::size_t> step;
        double whole;
        double left;
    };
    std::vector<loss> losses;
    for (std::size_t i = 1; i < levels.size(); ++i) {
        double worsening = limit.worsening(levels[i - 1].height, levels[i].height);
        const bool stepped = levels[i].entered != levels[i - 1].entered;
        if (worsening > 0)
            losses.push_back({stepped ? std::optional(levels[i].entered) : std::nullopt, worsening, worsening});
        while (worsening < 0 && !losses.empty()) {
            worsening = losses.back().left += worsening;
            if (worsening <= 0) losses.pop_back();
        }
    }
    double drift = 0;
    double largest = 0;
    for (const loss& each : losses) {
        if (!each.step) drift += each.left;
        if (!each.step || each.left < each.whole / 4) continue;
        found.steps.push_back(*each.step);
        if (each.left > largest) found.largest_step = *each.step;
        largest = (std::max)(largest, each.left);
    }
    found.drifted = found.steps.empty() || drift > limit.worsening(levels.front().height, levels.back().height) / 4;
}

/// The course of a series that is at its best, from the last level that was worse by more than the threshold.
inline std::optional<course> improvement(std::span<const level> levels, const criterion& limit) {
    const criterion reversed{limit.threshold, !limit.higher_is_better};
    for (std::size_t start = levels.size() - 1; start-- > 0;) {
        if (!reversed.is_exceeded(levels[start].height, levels.back().height)) continue;
        course found{levels.back(), levels[start], standing::improved};
        attribute_change(levels.subspan(start), reversed, found);
        return found;
    }
    return std::nullopt;
}

/// The course that the levels between the change points show. It is `doubtful` if it ends past the threshold.
inline course course_of_levels(std::span<const double> values, std::span<const std::size_t> change_points,
                               const criterion& limit) {
    const std::vector<level> levels = settled_levels(values, change_points);
    const level& present = levels.back();
    const auto better = [&](const level& a, const level& b) { return limit.worsening(a.height, b.height) > 0; };
    const level best = *std::min_element(levels.begin(), levels.end(), better);
    const criterion as_good{limit.threshold / 5, limit.higher_is_better};
    if (!as_good.is_exceeded(best.height, present.height))
        return improvement(levels, limit).value_or(course{present, best});
    if (!limit.is_exceeded(best.height, present.height)) return {present, best};

    // After a recovery the series is as good as at its best, so the reference is taken from there.
    std::size_t start = 0;
    for (std::size_t i = 1; i < levels.size(); ++i) {
        const bool recovered = better(levels[i], levels[i - 1]) && !as_good.is_exceeded(best.height, levels[i].height);
        if (recovered && limit.is_exceeded(levels[i].height, present.height)) start = i;
    }
    course found{present, levels[start], standing::doubtful};
    attribute_change(std::span(levels).subspan(start), limit, found);
    return found;
}

/// Change points can vanish as a series gets worse, since they weigh a step against the scatter after it. So they only
/// describe a regression, unless `levels_decide`, and rise_finder says whether there is one.
inline course find_course(std::span<const double> values, std::span<const std::size_t> change_points,
                          const criterion& limit, bool levels_decide) {
    course found = course_of_levels(values, change_points, limit);
    const double sign = limit.higher_is_better ? -1 : 1;
    std::vector<double> costs(values.begin(), values.end());
    for (double& each : costs) each *= sign;
    const int exponent = normalise(costs);
    rise_finder finder(costs, limit.threshold);
    if (found.stands == standing::doubtful) {
        if (levels_decide || finder.end_of_first_exceeded_level()) found.stands = standing::regressed;
        return found;
    }
    const std::optional<lasting_rise> rise = finder.find();
    if (!rise) return found;
    return {.present = {std::ldexp(sign * rise->to, exponent), values.size() - 1, rise->start},
            .reference = {std::ldexp(sign * rise->from, exponent), rise->start - 1},
            .stands = standing::regressed,
            .steps = {rise->start},
            .largest_step = rise->start};
}

/// The newest value needs this many before it to be judged.
inline constexpr std::size_t fewest_earlier_values = 3;

/// What the newest value should have been, if it is worse than that by more than the threshold and far more than the
/// noise.
inline std::optional<double> expected_if_suspect(std::span<const double> values, const level& present,
                                                 const criterion& limit) {
    constexpr std::size_t values_for_level = 9;
    constexpr std::size_t values_for_noise = 60;
    if (values.size() <= fewest_earlier_values) return std::nullopt;
    const auto earlier = values.first(values.size() - 1);
    const auto recent = earlier.last(std::clamp<std::size_t>(earlier.size() - present.entered, 1, values_for_level));
    double expected = median({recent.begin(), recent.end()});
    // The median lags behind a drift. The present level does not, but among few values the newest sways it.
    if (earlier.size() >= values_for_level && limit.worsening(expected, present.height) > 0) expected = present.height;
    const auto sample = earlier.last((std::min)(earlier.size(), values_for_noise));
    const double deviations = 4.5 + 16 / static_cast<double>(sample.size());
    const bool beyond_noise = limit.worsening(expected, values.back()) > deviations * noise_deviation(sample);
    return beyond_noise && limit.is_exceeded(expected, values.back()) ? std::optional(expected) : std::nullopt;
}

/// How many runs the series has missed, if that is unusual for it; else 0. `run_of_row` numbers the rows so
/// that neighbours with one label count once.
inline std::size_t runs_missed(std::span<const std::size_t> rows, std::span<const std::size_t> run_of_row) {
    const std::size_t missed = run_of_row.back() - run_of_row[rows.back()];
    if (missed == 0) return 0;
    std::size_t as_long_before = 0;
    for (std::size_t i = 1; i < rows.size(); ++i) {
        if (run_of_row[rows[i]] - run_of_row[rows[i - 1]] > missed) ++as_long_before;
    }
    return 10 * as_long_before < rows.size() ? missed : 0;
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
