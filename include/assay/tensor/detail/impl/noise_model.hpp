/// The bodies of tensor/detail/judge/noise_model.hpp.
#pragma once

#include <assay/tensor/detail/judge/controls.hpp>
#include <assay/tensor/detail/judge/noise_model.hpp>
#include <assay/tensor/detail/judge/wording.hpp>

#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// The part of a pair's error that later tensors inherit, in the terms of a budget. What underflow explains is left
/// out: it is large only beside this tensor's tiny values.
inline error_budget inheritable_error(const error_statistics& part, const pair_context& pair) noexcept {
    if (part.max_abs_err == 0) return {};
    const double step = underflow_step(pair);
    const double underflow = underflow_error(part, step);
    const double largest = largest_magnitude(part.expected);
    if (underflow <= unit_roundoff(pair.precision()))
        return {part.rel_l2, part.max_abs_err / largest, gain_error(part)};
    return {larger(part.rel_l2 - underflow, 0.0), larger(part.max_abs_err - 2 * step, 0.0) / largest,
            larger(gain_error(part) - underflow, 0.0)};
}

inline std::string excess_text(const error_statistics& part, const error_limits& limits, dtype precision) {
    if (is_exact(precision)) return "exact values differ by up to " + shortest_text(part.max_abs_err);
    if (largest_magnitude(part.expected) == 0) return "expected is all zeros and actual is not";
    if (part.rel_l2 > limits.rel_l2) return over_limit_text("rel_l2", part.rel_l2, limits.rel_l2);
    if (part.max_abs_err > limits.max_abs) return over_limit_text("max_abs_err", part.max_abs_err, limits.max_abs);
    return over_limit_text("the common factor's error", gain_error(part), limits.gain);
}

/// Empty if the rows are within their limits.
inline std::string row_excess_text(const tensor_statistics& measured, const error_budget& allowed, double underflow) {
    if (!measured.rows) return {};
    const row_statistics& rows = *measured.rows;
    const double slack = underflow / rows.scale;
    if (rows.typical > allowed.typical_row + slack)
        return over_limit_text("the typical row's rel_l2", rows.typical, allowed.typical_row + slack);
    if (rows.worst <= allowed.worst_row + slack) return {};
    return over_limit_text(concat({"in row ", std::to_string(rows.worst_index), ", rel_l2"}), rows.worst,
                           allowed.worst_row + slack);
}

/// Frameworks mask with their type's lowest value, which in float16 is far from float32's. The cosine then tells
/// whether the masks lie alike: one position of n takes 1/2n from it.
inline bool masks_differ_only_by_type(const tensor_statistics& measured, const pair_context& pair) noexcept {
    if (!measured.unmasked) return false;
    const double lowest = -smaller(facts(pair.actual).largest, facts(pair.expected).largest);
    const auto masked = static_cast<double>(measured.count - measured.unmasked->count);
    return larger(measured.actual.min, measured.expected.min) == lowest &&
           measured.actual.min != measured.expected.min && 1 - measured.cosine < 0.25 / masked;
}

constexpr error_budget looser(const error_budget& a, const error_budget& b) noexcept {
    return {larger(a.rel_l2, b.rel_l2), larger(a.peak, b.peak), larger(a.gain, b.gain),
            larger(a.typical_row, b.typical_row), larger(a.worst_row, b.worst_row)};
}

ASSAY_API std::optional<double> noise_model::noise_of(const pair_context& pair, std::uint64_t count) const noexcept {
    if (!pair.noise || is_exact(pair.precision())) return std::nullopt;
    // The error of a few elements is one draw, which a control cannot predict.
    constexpr std::uint64_t enough_to_average = 64;
    return larger(larger(pair.noise->rel_l2, least_noise(pair.precision())),
                  count < enough_to_average ? loudest_noise_ : 0);
}

ASSAY_API error_budget noise_model::budget(const pair_context& pair, std::uint64_t count) const noexcept {
    if (is_exact(pair.precision())) return {};
    const error_budget of_flips = budget_for(of_flips_);
    error_budget own = budget_of(pair.precision(), count);
    if (const std::optional<double> noise = noise_of(pair, count)) {
        return looser(budget_for(louder(*pair.noise, {*noise, own.peak / (2 * noise_margin)})), of_flips);
    }
    // Adam divides by the gradient's size. So the share ε of elements whose gradient is within its noise of zero move
    // by a whole step, which is a rel_l2 of √ε.
    if (pair.update_rounding) return {std::sqrt(own.rel_l2), 2, 4 * own.rel_l2, 2, 2};

    // A wide type's budget is for sums of a million terms. Deep in a run that has shown no such error, one is a jump.
    constexpr std::size_t telling_pairs = 2;
    if (in_run_order_ && passed_ >= telling_pairs && count >= many_elements && facts(pair.precision()).digits > 11) {
        own.rel_l2 = own.gain = own.rel_l2 / 4;
    }
    const error_budget& earlier = (count < many_elements ? for_few_ : for_many_).budget;
    return looser(looser(own, {earlier.rel_l2, earlier.peak, earlier.gain}), of_flips);
}

ASSAY_API std::string noise_model::source(const pair_context& pair, std::uint64_t count) const {
    const dtype precision = pair.precision();
    if (is_exact(precision)) return concat({to_string(precision), " is exact"});
    const double allowed = budget(pair, count).rel_l2;
    if (allowed == noise_margin * of_flips_.rel_l2) return "a gate that flipped in " + flipped_in_;
    if (const std::optional<double> noise = noise_of(pair, count))
        return "this tensor's noise, " + rounded_text(*noise);
    if (pair.update_rounding) return concat({"an update in ", to_string(precision)});
    const double own = budget_of(precision, count).rel_l2;
    if (allowed < own) return concat({to_string(precision), " rounding, after the little error so far"});
    return allowed == own ? concat({to_string(precision), " rounding"})
                          : (count < many_elements ? for_few_ : for_many_).source;
}

ASSAY_API judgement noise_model::judge(const tensor_statistics& measured, const pair_context& pair) {
    const error_budget allowed = budget(pair, measured.count);
    const double underflow = underflow_step(pair);
    const error_statistics& unmasked = beside_mask(measured);
    const error_limits limits = limits_for(unmasked, allowed, underflow);
    judgement made{
        .rel_l2_limit = limits.rel_l2, .max_abs_limit = limits.max_abs, .limit_source = source(pair, measured.count)};
    if (measured.size != 0 && measured.nonfinite.both_nan == measured.size) {
        made.reason = "every element is NaN on both sides";
    } else if (!limits.admit(unmasked)) {
        made.reason = (measured.unmasked ? "beside the mask, " : "") + excess_text(unmasked, limits, pair.precision());
        made.offender = unmasked.worst;
    } else if (masks_differ_only_by_type(measured, pair)) {
        // The whole is all mask, and so are the rows unless they were measured beside it.
        made.reason = unmasked.max_abs_err != 0 ? row_excess_text(measured, allowed, underflow) : "";
    } else if (const auto whole = limits_for(measured, allowed, underflow); !whole.admit(measured)) {
        made.reason = excess_text(measured, whole, pair.precision());
        made.max_abs_limit = whole.max_abs;
    } else {
        made.reason = row_excess_text(measured, allowed, underflow);
    }
    made.passed = made.reason.empty();
    const std::optional<double> noise = noise_of(pair, measured.count);
    if (noise && unmasked.rel_l2 > limits.rel_l2 && is_finite(unmasked.rel_l2) &&
        allowed.rel_l2 == noise_margin * *noise) {
        made.limit_source = concat(
            {ratio_text(unmasked.rel_l2 / *noise, unmasked.rel_l2 < 99 * *noise ? 2 : 3), " ", made.limit_source});
    }
    if (!made.passed || measured.nonfinite.mismatched != 0 || limits.rel_l2 >= hopeless_limit) return made;
    ++passed_;
    if (noise)
        loudest_noise_ =
            larger(loudest_noise_, smaller(pair.noise->rel_l2, ceiling_of(pair.precision()) / noise_margin));
    if (!pair.update_rounding) pass_on(inheritable_error(unmasked, pair), unmasked.count, allowed, pair);
    return made;
}

ASSAY_API void noise_model::observe_flip(const tensor_statistics& measured, const pair_context& pair) {
    const measured_noise seen = noise_shown_by(measured);
    if (seen.rel_l2 > of_flips_.rel_l2) flipped_in_ = pair.name;
    of_flips_ = louder(of_flips_, seen);
}

ASSAY_API void noise_model::observe(const tensor_statistics& measured, const pair_context& pair) {
    const error_budget allowed = budget(pair, measured.count);
    const error_statistics& unmasked = beside_mask(measured);
    if (limits_for(unmasked, allowed, underflow_step(pair)).admit(unmasked))
        pass_on(inheritable_error(unmasked, pair), unmasked.count, allowed, pair);
}

ASSAY_API void noise_model::observe_statistics(double difference, const pair_context& pair) {
    if (is_exact(pair.precision())) return;
    // Statistics show only part of a tensor's error, so twice the difference counts as seen. That is an estimate, so
    // it may lift later budgets to this type's own, but no further.
    const double error = smaller(2 * difference, budget_of(pair.precision()).rel_l2 / 8);
    pass_on({error, error, error}, many_elements, budget(pair), pair);
}

/// Error may grow eightfold within the budget that it passed under, and threefold beyond it, up to a ceiling.
ASSAY_API void noise_model::pass_on(const error_budget& seen, std::uint64_t count, const error_budget& allowed,
                                    const pair_context& pair) {
    if (seen.rel_l2 == 0 && seen.peak == 0) return;
    const double ceiling = ceiling_of(pair.precision());
    // The type's whole budget, even if this pair was held to less.
    const error_budget within = looser(allowed, budget_of(pair.precision(), count));
    // What this tensor adds to the ceiling is bounded by its own error, so one flipped fp8 value lifts little.
    ceiling_ = larger(ceiling_, smaller(ceiling, 1024 * seen.rel_l2));
    const auto raise = [&](inheritance& heir, double growth) {
        const auto grown = [&](double error, double budget) {
            return larger(smaller(8 * error, budget), growth * error);
        };
        heir.budget.peak = larger(heir.budget.peak, smaller(grown(seen.peak, within.peak), larger(ceiling, ceiling_)));
        // Noise may turn into a common factor of its own size, but only a factor grows as one.
        const double gain =
            larger(grown(seen.gain, within.gain), larger(smaller(8 * seen.rel_l2, within.gain), seen.rel_l2));
        heir.budget.gain = larger(heir.budget.gain, smaller(gain, ceiling_));
        const double rel_l2 = smaller(grown(seen.rel_l2, within.rel_l2), ceiling_);
        if (rel_l2 <= heir.budget.rel_l2) return;
        heir.budget.rel_l2 = rel_l2;
        heir.source = concat({"error ", rounded_text(seen.rel_l2), " upstream in ", pair.name});
    };
    raise(for_few_, 3);
    // One unlucky draw, such as a mean that cancels, is no sign that the run's error is growing.
    raise(for_many_, count < many_elements ? 1 : 3);
}

}  // namespace assay::inline ASSAY_ABI::detail
