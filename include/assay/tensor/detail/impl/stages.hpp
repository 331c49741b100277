/// The bodies of tensor/detail/stages.hpp.
#pragma once

#include <assay/tensor/detail/causes/error_pictures.hpp>
#include <assay/tensor/detail/judge/controls.hpp>
#include <assay/tensor/detail/judge/quantisation.hpp>
#include <assay/tensor/detail/judge/wording.hpp>
#include <assay/tensor/detail/measure/magnitude_sample.hpp>
#include <assay/tensor/detail/measure/pass.hpp>
#include <assay/tensor/detail/measure/row_metric.hpp>
#include <assay/tensor/detail/measure/statistics_metric.hpp>
#include <assay/tensor/detail/stages.hpp>
#include <assay/tensor/diagnose.hpp>

#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct pass_results {
    tensor_statistics statistics;
    std::vector<row_metric> of_controls{};
};

/// One pass for the default metrics, the `others`, and the rows of the `controls`.
inline pass_results measure_statistics(const tensor& actual, const tensor& expected, std::span<const tensor> controls,
                                       std::vector<erased_metric>& others, const measure_settings& settings) {
    const std::size_t first = others.size();
    const std::uint64_t width = row_width(expected.shape(), expected.size());
    others.reserve(first + 3 + controls.size());
    others.push_back(erased_metric::of(statistics_metric()));
    others.push_back(erased_metric::of(magnitude_sample(expected.size())));
    if (width != 0) others.push_back(erased_metric::of(row_metric(width)));
    const std::size_t first_control = others.size();
    for (std::size_t i = 0; i < controls.size(); ++i)
        others.push_back(erased_metric::of(row_metric(width != 0 ? width : expected.size())));
    run_pass(actual, expected, others,
             {.threads = settings.threads, .progress = settings.progress, .beside = controls});
    pass_results found{others[first].as<statistics_metric>().value()};
    found.statistics.median_magnitude = others[first + 1].as<magnitude_sample>().value();
    if (width != 0) found.statistics.rows = others[first + 2].as<row_metric>().value();
    for (std::size_t i = first_control; i < others.size(); ++i) found.of_controls.push_back(others[i].as<row_metric>());
    others.resize(first);
    return found;
}

struct measured_control {
    control_use use;
    measured_noise noise{};
};

/// What can be told of a control before it is read.
inline control_use use_of(const std::optional<tensor>& control, const tensor& actual, const tensor& expected,
                          const pair_context& context) {
    if (!control || control->shape() != expected.shape()) return control_use::missing;
    const double roundoff = unit_roundoff(actual.type());
    const bool is_too_fine = unit_roundoff(control->type()) < roundoff && unit_roundoff(expected.type()) < roundoff;
    return is_too_fine && !context.compute ? control_use::too_fine : control_use::used;
}

/// The sums of its `rows` will do for ordinary values. Masks, NaNs and extreme sizes take a full pass of their own.
inline measured_control measure_control(const tensor& control, const row_metric& rows, const tensor& expected,
                                        const tensor_statistics& of_pair, thread_pool* threads) {
    const square_sums& sums = rows.whole();
    if (!of_pair.unmasked && of_pair.count == of_pair.size && is_finite(sums.worst + sums.error) &&
        sums.expected > 1e-200 && sums.expected < 1e200) {
        if (sums.worst == 0) return {control_use::identical};
        const row_statistics by_row = of_pair.rows ? rows.value().value_or(row_statistics{}) : row_statistics{};
        return {control_use::used,
                {std::sqrt(sums.error / sums.expected), std::sqrt(sums.worst) / largest_magnitude(of_pair.expected),
                 by_row.typical, by_row.worst}};
    }
    std::vector<erased_metric> none;
    const tensor_statistics shown = measure_statistics(control, expected, {}, none, {threads}).statistics;
    if (shown.nonfinite.mismatched != 0) return {control_use::nonfinite};
    if (shown.max_abs_err == 0) return {control_use::identical};
    return {control_use::used, noise_shown_by(shown)};
}

/// The noise is the loudest control's, but for one that leaves nothing to judge where another is far quieter.
inline void take_noise(std::span<const measured_control> controls, measured_values& into) {
    double quietest = hopeless_limit;
    for (const measured_control& each : controls) {
        if (each.use == control_use::used) quietest = smaller(quietest, each.noise.rel_l2);
    }
    for (const measured_control& each : controls) {
        const double noise = each.noise.rel_l2;
        const bool is_outvoted = noise_margin * noise >= hopeless_limit && noise > noise_margin * quietest &&
                                 noise_margin * quietest < hopeless_limit;
        into.controls.push_back(is_outvoted ? control_use::outvoted : each.use);
        if (into.controls.back() == control_use::used)
            into.context.noise = louder(into.context.noise.value_or(measured_noise{}), each.noise);
    }
}

ASSAY_API measured_values measure_values(const tensor& actual, const tensor& expected,
                                         std::span<const std::optional<tensor>> controls, const pair_context& context,
                                         const erased_rule& rule, std::span<const erased_metric> user_metrics,
                                         const measure_settings& settings) {
    measured_values made{context, actual.shape(), expected.shape(), {}, {}, {user_metrics.begin(), user_metrics.end()}};
    if (!made.shapes_agree()) return made;
    std::vector<measured_control> shown;
    std::vector<tensor> usable;
    for (const std::optional<tensor>& control : controls) {
        shown.push_back({use_of(control, actual, expected, context)});
        if (shown.back().use == control_use::used) usable.push_back(*control);
    }
    made.of_user.push_back(rule.metric(made.context));
    const pass_results found = measure_statistics(actual, expected, usable, made.of_user, settings);
    made.statistics = found.statistics;
    made.of_rule = std::move(made.of_user.back());
    made.of_user.pop_back();
    for (std::size_t i = 0, next = 0; i < shown.size(); ++i) {
        if (shown[i].use != control_use::used) continue;
        shown[i] =
            measure_control(*controls[i], found.of_controls[next++], expected, made.statistics, settings.threads);
    }
    take_noise(shown, made);
    const auto is_used = [&](std::size_t control) { return made.controls[control] == control_use::used; };
    if (rule.is_auto())
        made.quantisation = fit_quantisation(actual, expected, made.statistics, made.context, controls, is_used);
    return made;
}

ASSAY_API ruling pair_judge::judge(const measured_values& measured) {
    const tensor_statistics& statistics = measured.statistics;
    pair_context alone = measured.context;
    alone.noise.reset();
    const std::optional<measured_noise>& shown = measured.context.noise;
    ruling ruled{.noise = noise_.budget(measured.context).rel_l2,
                 .measured_noise = noise_.noise_of(measured.context, statistics.count),
                 .is_by_noise = rule_.is_auto()};
    ruled.has_far_control =
        ruled.is_by_noise && ruled.measured_noise && shown->rel_l2 > noise_.budget(alone, statistics.count).rel_l2;
    judgement& made = ruled.judgement;
    if (!measured.shapes_agree()) {
        made = shapes_differ(measured.actual_shape, measured.expected_shape);
    } else if (measured.quantisation && (!shown || has_wrong_block(*measured.quantisation))) {
        const judgement by_steps = judge_quantised(*measured.quantisation, statistics, measured.context);
        ruled = {by_steps, by_steps.rel_l2_limit.value_or(0)};
    } else if (rule_.is_auto()) {
        made = noise_.judge(statistics, measured.context);
    } else {
        noise_.observe(statistics, measured.context);
        made = rule_.judge(statistics, measured.context, measured.of_rule);
    }
    if (statistics.nonfinite.mismatched != 0) {
        made.passed = false;
        made.reason = "NaN or inf differs at " + counted(statistics.nonfinite.mismatched, "position");
        made.offender = statistics.nonfinite.first_mismatch;
    }
    return ruled;
}

ASSAY_API explanation diagnose_values(const tensor& actual, const tensor& expected, const measured_values& measured,
                                      const ruling& ruled, const std::vector<any_diagnosis>& policies,
                                      bool with_pictures) {
    const failed_pair failed{actual, expected, measured.statistics, measured.context, ruled.noise};
    explanation found;
    for (auto policy = policies.begin(); policy != policies.end() && !found.diagnosis; ++policy)
        found.diagnosis = (*policy)(failed);
    if (!found.diagnosis) found.diagnosis = diagnose(failed);
    if (with_pictures) found.pictures = error_pictures(failed);
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail
