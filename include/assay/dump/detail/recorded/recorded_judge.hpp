/// Judges a pair by its recorded statistics. The limits for rounding are those that follow from the `auto` rule's
/// limits on the elements; docs/dumps.md derives them.
#pragma once

#include <assay/dump/recorded.hpp>
#include <assay/tensor/detail/judge/rounding.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// The two sides' records. Either may be null for a tensor without a partner.
struct recorded_pair {
    const recorded_statistics* actual = nullptr;
    const recorded_statistics* expected = nullptr;
    bool one_is_ours = false;  ///< Taken from a tensor here, so summed in another order and precision.
};

/// |a−e|; 0 for two NaNs or two like infinities.
inline double statistic_difference(double actual, double expected) noexcept {
    return same_nonfinite(actual, expected) ? 0 : std::abs(actual - expected);
}

/// |a−e|/|e|; infinite if only `expected` is zero.
inline double relative_statistic_difference(double actual, double expected) noexcept {
    const double difference = statistic_difference(actual, expected);
    if (!is_finite(difference)) return difference;
    return difference == 0 ? 0 : expected == 0 ? infinity : difference / std::abs(expected);
}

/// Half a unit in the last digit; 0 if the figure has more digits, and so was not rounded after all.
inline double printing_error(double figure, int digits) {
    if (digits == 0 || figure == 0 || parse_real(rounded_text(figure, digits)) != figure) return 0;
    constexpr double just_over_half = 0.500001;
    return just_over_half * std::pow(10.0, std::floor(std::log10(std::abs(figure))) + 1 - digits);
}

/// Whether the checksums of one kind agree; nothing if the sides have no kind in common, or hashed other types.
inline std::optional<bool> checksums_agree(const recorded_statistics& actual, const recorded_statistics& expected) {
    if (actual.checksums.empty() || actual.type != expected.type) return std::nullopt;
    std::optional<bool> agree;
    for (const std::string_view ours : actual.checksums) {
        for (const std::string_view theirs : expected.checksums) {
            if (ours.size() == theirs.size()) agree = agree.value_or(true) && ours == theirs;
        }
    }
    return agree;
}

/// Whether there is anything to judge the pair by. Two empty tensors need no figures.
inline bool have_common_ground(const recorded_statistics& actual, const recorded_statistics& expected) {
    for (std::size_t index = 0; index < statistic_names.size(); ++index) {
        const auto which = static_cast<dump_statistic>(index);
        if (actual.figures[which] && expected.figures[which]) return true;
    }
    return checksums_agree(actual, expected).has_value() ||
           std::count(expected.shape.begin(), expected.shape.end(), 0) != 0;
}

/// The first statistic that only one dump recorded, and so goes unchecked.
inline std::optional<std::string_view> one_sided_statistic(const recorded_pair& pair) noexcept {
    for (std::size_t index = 0; index < statistic_names.size() && !pair.one_is_ours; ++index) {
        const auto which = static_cast<dump_statistic>(index);
        if (pair.actual->figures[which].has_value() != pair.expected->figures[which].has_value())
            return statistic_names[index];
    }
    return std::nullopt;
}

inline bool nonfinite_differs(const recorded_pair& pair) noexcept {
    for (std::size_t index = 0; index < statistic_names.size(); ++index) {
        const auto which = static_cast<dump_statistic>(index);
        const std::optional<double> actual = pair.actual->figures[which];
        const std::optional<double> expected = pair.expected->figures[which];
        if (!actual || !expected) continue;
        const double difference = statistic_difference(*actual, *expected);
        if (which >= dump_statistic::nan_count ? difference != 0 : !is_finite(difference)) return true;
    }
    return false;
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
        return (std::max)(stated(actual, expected), rounding(which, expected));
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
        if (!tolerance_.rounding && (!summed || !pair_.one_is_ours)) return 0;
        const double underflow = 2 * underflow_step(context_);
        if (!summed) return 2 * noise_ * scale(which, expected) + underflow;
        // Dumpers sum in float32 at best, integers too.
        return (std::max)(noise_, budget_of(dtype::f32).rel_l2) * scale(which, expected) + underflow;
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

/// Judges the recorded pairs of one rank and step, in run order.
class recorded_judge {
public:
    judgement judge(const recorded_pair& pair, pair_context context, const statistic_tolerance& tolerance) {
        if (pair.actual->shape != pair.expected->shape) return shapes_differ(pair.actual->shape, pair.expected->shape);
        if (tolerance.precision) context.compute = tolerance.precision;
        const double own_noise = is_exact(context.precision()) ? 0 : budget_of(context.precision()).rel_l2;
        const bool inherits = own_noise != 0 && inherited_ > own_noise;
        const statistic_limits limits(pair, context, tolerance, inherits ? inherited_ : own_noise);
        judgement made;
        double seen = 0;
        for (std::size_t index = 0; index < statistic_names.size(); ++index) {
            const auto which = static_cast<dump_statistic>(index);
            const std::optional<double> actual = pair.actual->figures[which];
            const std::optional<double> expected = pair.expected->figures[which];
            if (!actual || !expected || bits_of(*actual) == bits_of(*expected)) continue;
            const std::string fault = fault_in(which, *actual, *expected, limits);
            if (fault.empty()) {
                seen = (std::max)(seen, share_of_scale(which, *actual, *expected, limits));
                continue;
            }
            if (made.reason.empty() && is_finite(*actual) && is_finite(*expected) && which < dump_statistic::count) {
                made.limit_source = limits.is_stated(which, *actual, *expected) ? stated_source(tolerance)
                                                                                : rounding_source(context, inherits);
            }
            made.reason.append(made.reason.empty() ? "" : "; ").append(fault);
        }
        if (checksums_agree(*pair.actual, *pair.expected) == false) {
            made.reason.append(made.reason.empty() ? "" : "; ")
                .append("checksum " + join(pair.actual->checksums, " ") + " against " +
                        join(pair.expected->checksums, " "));
        }
        made.passed = made.reason.empty();
        if (made.passed) pass_on(seen, own_noise, context);
        return made;
    }

private:
    /// Empty if the statistic is within its limit.
    static std::string fault_in(dump_statistic which, double actual, double expected, const statistic_limits& limits) {
        const auto both = [&] {
            return std::string(name_of(which)) + " " + exact_text(actual) + " against " + exact_text(expected);
        };
        if (!is_finite(actual) || !is_finite(expected)) return same_nonfinite(actual, expected) ? "" : both();
        const double difference = std::abs(actual - expected);
        double limit = limits.of(which, actual, expected);
        if (difference > limit) limit += limits.printing(which, actual, expected, limit);
        if (difference <= limit) return {};
        return limit == 0 ? both() : both() + ": " + over_limit_text("the difference", difference, limit);
    }

    static double share_of_scale(dump_statistic which, double actual, double expected, const statistic_limits& limits) {
        if (which > dump_statistic::l2norm || !is_finite(expected)) return 0;
        const double scale = limits.scale(which, expected);
        return scale == 0 ? 0 : std::abs(actual - expected) / scale;
    }

    static std::string stated_source(const statistic_tolerance& tolerance) {
        if (tolerance.of_larger != 0) return percent_text(tolerance.of_larger) + " of the larger";
        if (tolerance.rtol == 0 && tolerance.atol == 0) return "exact";
        return "rtol " + rounded_text(tolerance.rtol) + ", atol " + rounded_text(tolerance.atol);
    }

    [[nodiscard]] std::string rounding_source(const pair_context& context, bool inherits) const {
        if (inherits) return "error upstream in " + inherited_from_;
        const dtype precision = context.precision();
        return std::string(to_string(precision)) + (is_exact(precision) ? " is exact" : " rounding");
    }

    /// A statistic shows only a little of its tensor's error, so later tensors get a multiple of what was seen, but
    /// never more than this tensor's own type explains.
    void pass_on(double seen, double own_noise, const pair_context& context) {
        constexpr double growth = 16;
        const double handed_on = (std::min)(growth * seen, own_noise);
        if (handed_on <= inherited_) return;
        inherited_ = handed_on;
        inherited_from_ = context.name;
    }

    double inherited_ = 0;
    std::string inherited_from_;
};

}  // namespace assay::inline ASSAY_ABI::detail
