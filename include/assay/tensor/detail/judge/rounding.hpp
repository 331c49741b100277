/// How much error rounding explains. docs/verdicts.md derives the figures.
#pragma once

#include <assay/tensor/detail/judge/judging.hpp>
#include <assay/tensor/detail/measure/statistics_metric.hpp>

#include <cmath>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// How much rounding error a tensor may hold.
struct error_budget {
    double rel_l2 = 0;
    double peak = 0;  ///< What one element may be off by, over the largest magnitude, however quiet the others are.
    double gain = rel_l2;  ///< The part of rel_l2 that may be a common factor. Rounding is mostly unbiased.
};

/// Below this a tensor's error is one draw rather than an average, and the tensor is likely the result of a long sum.
inline constexpr std::uint64_t many_elements = 16;

/// Independent roundings add up as a random walk: n of them give about √n unit roundoffs. Wide types are also the
/// accumulators, so they get room for long sums; narrow ones only round each op's result.
constexpr error_budget budget_of(dtype precision, std::uint64_t count = many_elements) noexcept {
    const double u = unit_roundoff(precision);
    const int digits = facts(precision).digits;
    if (digits > 24) return {65536 * u, 8192 * u};
    if (digits > 11) return {(count < many_elements ? 2048 : 1024) * u, 128 * u};
    if (digits > 8) return {16 * u, 8 * u, 6 * u};
    if (digits > 4) return {12 * u, 8 * u, 6 * u};
    return {2 * u, 2 * u, 1.5 * u};
}

/// The error of rounding values too small for the type to hold in full.
constexpr double underflow_step(const pair_context& pair) noexcept {
    const auto step = [](dtype type) { return is_exact(type) ? 0 : facts(type).tiny; };
    // Widened fp8 data has usually been rescaled, so its range says nothing.
    return larger(larger(step(pair.actual), step(pair.expected)), pair.compute == dtype::f16 ? step(dtype::f16) : 0);
}

/// How far the best-fitting factor between the sides is from 1. It is never more than rel_l2.
inline double gain_error(const error_statistics& part) noexcept {
    if (part.max_abs_err == 0 || is_nan(part.cosine)) return part.rel_l2;
    return smaller(part.rel_l2, std::abs(part.cosine * (part.actual.l2norm / part.expected.l2norm) - 1));
}

struct error_limits {
    double rel_l2 = 0;
    double max_abs = 0;
    double gain = 0;

    [[nodiscard]] bool admit(const error_statistics& part) const noexcept {
        return is_finite(part.rel_l2) && part.rel_l2 <= rel_l2 && part.max_abs_err <= max_abs &&
               gain_error(part) <= gain;
    }
};

inline error_limits limits_for(const error_statistics& part, const error_budget& budget, double underflow) noexcept {
    const double largest = largest_magnitude(part.expected);
    if (largest == 0) return {budget.rel_l2, 0};
    // One element may stand well above the tensor's own noise, but not without bound.
    const double peak = larger(budget.peak, smaller(16 * part.rel_l2, 2 * budget.rel_l2));
    // A tensor that has underflowed altogether is lost, not rounded.
    if (largest_magnitude(part.actual) == 0) underflow = 0;
    const double underflow_share = underflow * std::sqrt(static_cast<double>(part.count)) / part.expected.l2norm;
    const double underflow_error = smaller(underflow_share / 2, 1.0);
    // Where a few elements carry the norm, plain noise also looks like a factor.
    const double chance_gain = 2 * part.rel_l2 * largest / part.expected.l2norm;
    return {budget.rel_l2 + underflow_error, peak * largest + 2 * underflow,
            budget.gain + underflow_error + chance_gain};
}

/// What rounding can explain of each pair of a run, given the pairs before it.
class rounding_model {
public:
    judgement judge(const tensor_statistics& measured, const pair_context& pair) {
        const dtype precision = pair.precision();
        const error_budget allowed = budget(pair, measured.count);
        const double underflow = underflow_step(pair);
        const error_statistics& telling = telling_part(measured);
        const error_limits limits = limits_for(telling, allowed, underflow);

        judgement made{.rel_l2_limit = limits.rel_l2, .max_abs_limit = limits.max_abs};
        made.limit_source = allowed.rel_l2 > budget_of(precision, measured.count).rel_l2
                                ? inherited(measured.count).source
                                : own_source(precision);
        if (measured.size != 0 && measured.nonfinite.both_nan == measured.size) {
            made.reason = "every element is NaN on both sides";
        } else if (!limits.admit(telling)) {
            made.reason = (measured.unmasked ? "beside the mask, " : "") + excess(telling, limits, precision);
            made.offender = telling.worst;
        } else if (const auto whole = limits_for(measured, allowed, underflow); !whole.admit(measured)) {
            made.reason = excess(measured, whole, precision);
            made.max_abs_limit = whole.max_abs;
        }
        made.passed = made.reason.empty();
        if (made.passed && measured.nonfinite.mismatched == 0) pass_on(telling, allowed, pair);
        return made;
    }

    /// Learns from a pair as judge() does, without wording a verdict.
    void observe(const tensor_statistics& measured, const pair_context& pair) {
        const error_budget allowed = budget(pair, measured.count);
        const error_statistics& telling = telling_part(measured);
        if (limits_for(telling, allowed, underflow_step(pair)).admit(telling)) pass_on(telling, allowed, pair);
    }

    /// The budget of the next pair.
    [[nodiscard]] error_budget budget(const pair_context& pair, std::uint64_t count = many_elements) const noexcept {
        if (is_exact(pair.precision())) return {};
        const error_budget own = budget_of(pair.precision(), count);
        const error_budget& earlier = inherited(count).budget;
        return {larger(own.rel_l2, earlier.rel_l2), larger(own.peak, earlier.peak), larger(own.gain, earlier.gain)};
    }

private:
    struct inheritance {
        error_budget budget;
        std::string source;
    };

    [[nodiscard]] const inheritance& inherited(std::uint64_t count) const noexcept {
        return count < many_elements ? for_few_ : for_many_;
    }

    static std::string own_source(dtype precision) {
        return std::string(to_string(precision)).append(is_exact(precision) ? " is exact" : " rounding");
    }

    static std::string excess(const error_statistics& part, const error_limits& limits, dtype precision) {
        if (is_exact(precision)) return "exact values differ by up to " + shortest_text(part.max_abs_err);
        if (largest_magnitude(part.expected) == 0) return "expected is all zeros and actual is not";
        if (part.rel_l2 > limits.rel_l2) return over_limit_text("rel_l2", part.rel_l2, limits.rel_l2);
        if (part.max_abs_err > limits.max_abs) return over_limit_text("max_abs_err", part.max_abs_err, limits.max_abs);
        return over_limit_text("the common factor's error", gain_error(part), limits.gain);
    }

    /// Error may grow eightfold within the budget that it passed under, and threefold beyond it, up to a ceiling.
    void pass_on(const error_statistics& seen, const error_budget& allowed, const pair_context& pair) {
        if (seen.max_abs_err == 0) return;
        const double own = budget_of(pair.precision()).rel_l2;
        const double ceiling = larger(smaller(16 * own, 0.25), own);
        // What this tensor adds to the ceiling is bounded by its own error, so one flipped fp8 value lifts little.
        ceiling_ = larger(ceiling_, smaller(ceiling, 1024 * seen.rel_l2));
        const auto raise = [&](inheritance& heir, double growth) {
            const auto grown = [&](double error, double budget) {
                return larger(smaller(8 * error, budget), growth * error);
            };
            const double peak = grown(seen.max_abs_err / largest_magnitude(seen.expected), allowed.peak);
            heir.budget.peak = larger(heir.budget.peak, smaller(peak, larger(ceiling, ceiling_)));
            // Noise may turn into a common factor of its own size, but only a factor grows as one.
            const double gain = larger(grown(gain_error(seen), allowed.gain),
                                       larger(smaller(8 * seen.rel_l2, allowed.gain), seen.rel_l2));
            heir.budget.gain = larger(heir.budget.gain, smaller(gain, ceiling_));
            const double rel_l2 = smaller(grown(seen.rel_l2, allowed.rel_l2), ceiling_);
            if (rel_l2 <= heir.budget.rel_l2) return;
            heir.budget.rel_l2 = rel_l2;
            heir.source = concat({"error ", rounded_text(seen.rel_l2), " upstream in ", pair.name});
        };
        raise(for_few_, 3);
        // One unlucky draw, such as a mean that cancels, is no sign that the run's error is growing.
        raise(for_many_, seen.count < many_elements ? 1 : 3);
    }

    inheritance for_few_;
    inheritance for_many_;
    double ceiling_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
