/// Judges a pair by its recorded statistics.
#pragma once

#include <assay/dump/detail/recorded/statistic_limits.hpp>
#include <assay/tensor/detail/judge/noise_model.hpp>
#include <assay/tensor/detail/judge/wording.hpp>

#include <algorithm>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// Empty if the statistic is within its limit.
inline std::string statistic_fault(dump_statistic which, double actual, double expected,
                                   const statistic_limits& limits) {
    const auto both = [&] {
        return concat({name_of(which), " ", exact_text(actual), " against ", exact_text(expected)});
    };
    if (!is_finite(actual) || !is_finite(expected)) return same_nonfinite(actual, expected) ? "" : both();
    const double difference = std::abs(actual - expected);
    double limit = limits.of(which, actual, expected);
    if (difference > limit) limit += limits.printing(which, actual, expected, limit);
    if (difference <= limit) return {};
    return limit == 0 ? both() : both() + ": " + over_limit_text("the difference", difference, limit);
}

inline double share_of_scale(dump_statistic which, double actual, double expected, const statistic_limits& limits,
                             double underflow) {
    if (which > dump_statistic::l2norm || !is_finite(expected)) return 0;
    const double scale = limits.scale(which, expected);
    // What underflow explains is large only beside this tensor's tiny values, so later ones do not inherit it.
    return scale == 0 ? 0 : (std::max)(std::abs(actual - expected) - 2 * underflow, 0.0) / scale;
}

inline std::string tolerance_text(const statistic_tolerance& tolerance) {
    if (tolerance.of_larger != 0) return percent_text(tolerance.of_larger) + " of the larger";
    if (tolerance.rtol == 0 && tolerance.atol == 0) return "exact";
    return "rtol " + rounded_text(tolerance.rtol) + ", atol " + rounded_text(tolerance.atol);
}

/// `noise` is the run's, and learns from a pair that passes.
inline judgement judge_records(const recorded_pair& pair, pair_context context, const statistic_tolerance& tolerance,
                               noise_model& noise) {
    if (pair.actual->shape != pair.expected->shape) return shapes_differ(pair.actual->shape, pair.expected->shape);
    if (tolerance.precision) context.compute = tolerance.precision;
    const statistic_limits limits(pair, context, tolerance, noise.budget(context).rel_l2);
    judgement made;
    const auto add_fault = [&](const std::string& fault) {
        made.reason.append(made.reason.empty() ? "" : "; ").append(fault);
    };
    double seen = 0;
    for (std::size_t index = 0; index < statistic_names.size(); ++index) {
        const auto which = static_cast<dump_statistic>(index);
        const std::optional<double> actual = pair.actual->figures[which];
        const std::optional<double> expected = pair.expected->figures[which];
        if (!actual || !expected || bits_of(*actual) == bits_of(*expected)) continue;
        const std::string fault = statistic_fault(which, *actual, *expected, limits);
        if (fault.empty()) {
            seen = (std::max)(seen, share_of_scale(which, *actual, *expected, limits, underflow_step(context)));
            continue;
        }
        if (made.reason.empty() && is_finite(*actual) && is_finite(*expected) && which < dump_statistic::count) {
            made.limit_source =
                limits.is_stated(which, *actual, *expected) ? tolerance_text(tolerance) : noise.source(context);
        }
        add_fault(fault);
    }
    if (checksums_agree(*pair.actual, *pair.expected) == false) {
        add_fault("checksum " + join(pair.actual->checksums, " ") + " against " + join(pair.expected->checksums, " "));
    }
    made.passed = made.reason.empty();
    if (made.passed && seen != 0) noise.observe_statistics(seen, context);
    return made;
}

}  // namespace assay::inline ASSAY_ABI::detail
