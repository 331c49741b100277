/// How far two recorded statistics may differ. The limits for rounding follow from the noise of the tensor's
/// elements; docs/dumps.md derives them.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/dump/detail/recorded/recorded_pair.hpp>
#include <assay/tensor/detail/judge/rounding.hpp>

#include <algorithm>
#include <cmath>

namespace assay::inline ASSAY_ABI::detail {

/// Half a unit in the last digit; 0 if the figure has more digits, and so was not rounded after all.
inline double printing_error(double figure, int digits) {
    if (digits == 0 || figure == 0 || parse_real(rounded_text(figure, digits)) != figure) return 0;
    constexpr double just_over_half = 0.500001;
    return just_over_half * std::pow(10.0, std::floor(std::log10(std::abs(figure))) + 1 - digits);
}

/// The limits of one pair.
class statistic_limits {
public:
    /// `noise` is the rel_l2 that rounding may cause in this tensor.
    statistic_limits(const recorded_pair& pair, const pair_context& context, const statistic_tolerance& tolerance,
                     double noise) noexcept
        : pair_(pair), expected_(pair.expected->figures), context_(context), tolerance_(tolerance), noise_(noise) {}

    /// Whether the rule's own tolerance gives the limit, and not rounding.
    [[nodiscard]] bool is_stated(dump_statistic which, double actual, double expected) const noexcept {
        return which <= dump_statistic::l2norm && (!tolerance_.rounding || stated(actual, expected) != 0) &&
               stated(actual, expected) >= rounding(which, expected);
    }

    [[nodiscard]] double of(dump_statistic which, double actual, double expected) const noexcept {
        if (which >= dump_statistic::count) return 0;
        if (which >= dump_statistic::negative_count) return sign_flips(actual, expected);
        return (std::max)({stated(actual, expected), rounding(which, expected), narrowing(actual, expected)});
    }

    /// What a dumper's rounding to a few digits adds to `limit`.
    [[nodiscard]] double printing(dump_statistic which, double actual, double expected, double limit) const {
        if (which > dump_statistic::l2norm) return 0;
        const double ours = printing_error(actual, pair_.actual->digits);
        const double theirs = printing_error(expected, pair_.expected->digits);
        return limit == 0 && ours != 0 && theirs != 0 ? 0 : ours + theirs;  // Equal values print alike.
    }

    /// What rounding errors in this statistic are in proportion to.
    [[nodiscard]] double scale(dump_statistic which, double expected) const noexcept {
        const double own = std::abs(expected);
        if (which == dump_statistic::l2norm) return own;
        const double largest = (std::max)(magnitude(dump_statistic::largest), magnitude(dump_statistic::smallest));
        if (which == dump_statistic::mean) {
            const double norm = magnitude(dump_statistic::l2norm);
            return (std::max)(own, norm != 0 ? norm / std::sqrt(size()) : largest);
        }
        // A mask of -1e9 must not hide an error in the maximum.
        const bool masked =
            may_be_mask(expected_[dump_statistic::smallest].value_or(0)) && largest >= least_mask_gap * own;
        return masked ? own : largest;
    }

private:
    [[nodiscard]] double magnitude(dump_statistic which) const noexcept {
        const double figure = expected_[which].value_or(0);
        return is_finite(figure) ? std::abs(figure) : 0;
    }

    [[nodiscard]] double size() const noexcept {
        double product = 1;
        for (const std::int64_t extent : pair_.expected->shape) product *= static_cast<double>(extent);
        return (std::max)(product, 1.0);
    }

    [[nodiscard]] double stated(double actual, double expected) const noexcept {
        return tolerance_.atol + tolerance_.rtol * std::abs(expected) +
               tolerance_.of_larger * (std::max)(std::abs(actual), std::abs(expected));
    }

    [[nodiscard]] double rounding(dump_statistic which, double expected) const noexcept {
        const bool summed = which == dump_statistic::mean || which == dump_statistic::l2norm;
        if (!tolerance_.rounding && (!summed || !pair_.ours)) return 0;
        const double underflow = 2 * underflow_step(context_);
        if (!summed) return 2 * noise_ * scale(which, expected) + underflow;
        // Dumpers sum in float32 at best, integers too.
        return (std::max)(noise_, budget_of(dtype::f32).rel_l2) * scale(which, expected) + underflow;
    }

    /// msprobe takes the statistics of float64 and integer tensors in float32.
    [[nodiscard]] double narrowing(double actual, double expected) const noexcept {
        const auto is_float = [](double figure) {
            return std::abs(figure) < 3e38 && static_cast<float>(figure) == figure;
        };
        if (!tolerance_.rounding || pair_.expected->shape.empty() || (!is_float(actual) && !is_float(expected)))
            return 0;
        const double step = 2 * unit_roundoff(dtype::f32) * std::abs(expected);
        return is_exact(context_.precision()) && step < 2 ? 0 : step;
    }

    /// About `noise_` of the elements lie within their error of zero; this allows four deviations more.
    [[nodiscard]] double sign_flips(double actual, double expected) const noexcept {
        const bool strict = !tolerance_.rounding && tolerance_.rtol == 0 && tolerance_.atol == 0;
        if (strict) return 0;
        constexpr double fewest_for_a_flip = 64;
        const double likely = noise_ * size();
        const double flips = likely + 4 * std::sqrt(likely) + (noise_ != 0 && size() >= fewest_for_a_flip ? 1 : 0);
        return std::floor((std::max)(flips, tolerance_.of_larger * (std::max)(actual, expected)));
    }

    const recorded_pair& pair_;
    const recorded_figures& expected_;
    const pair_context& context_;
    const statistic_tolerance& tolerance_;
    double noise_;
};

}  // namespace assay::inline ASSAY_ABI::detail
