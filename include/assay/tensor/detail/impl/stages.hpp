/// The bodies of tensor/detail/stages.hpp.
#pragma once

#include <assay/tensor/detail/causes/error_pictures.hpp>
#include <assay/tensor/detail/causes/sketch_causes.hpp>
#include <assay/tensor/detail/judge/control_noise.hpp>
#include <assay/tensor/detail/judge/quantisation.hpp>
#include <assay/tensor/detail/judge/wording.hpp>
#include <assay/tensor/detail/measure/magnitude_sample.hpp>
#include <assay/tensor/detail/measure/pass.hpp>
#include <assay/tensor/detail/measure/row_metric.hpp>
#include <assay/tensor/detail/measure/statistics_metric.hpp>
#include <assay/tensor/detail/measure/unmasked_rows.hpp>
#include <assay/tensor/detail/stages.hpp>
#include <assay/tensor/diagnose.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline pass_settings pass_settings_of(const measure_settings& settings, std::span<const tensor> beside = {}) noexcept {
    return {settings.threads, settings.kernels != nullptr ? settings.kernels : &best_kernels(), settings.progress,
            beside};
}

struct pass_results {
    tensor_statistics statistics;
    std::vector<row_metric> of_controls{};
};

/// One pass for the default metrics, the `others`, and the rows of the `controls`. A mask takes a second.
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
    run_pass(actual, expected, others, pass_settings_of(settings, controls));
    pass_results found{others[first].as<statistics_metric>().value()};
    found.statistics.median_magnitude = others[first + 1].as<magnitude_sample>().value();
    if (width != 0) found.statistics.rows = others[first + 2].as<row_metric>().value();
    for (std::size_t i = first_control; i < others.size(); ++i) found.of_controls.push_back(others[i].as<row_metric>());
    others.resize(first);
    if (const auto& unmasked = found.statistics.unmasked; unmasked && unmasked->max_abs_err != 0 && width != 0) {
        std::vector<erased_metric> again;
        again.push_back(erased_metric::of(unmasked_row_metric{&found.statistics, row_metric(width)}));
        run_pass(actual, expected, again, pass_settings_of(settings));
        found.statistics.rows = again[0].as<unmasked_row_metric>().rows.value();
    }
    return found;
}

/// The sums of its `rows` will do for ordinary values. Masks, NaNs and extreme sizes take a full pass of their own.
inline measured_control measure_control(const tensor& control, const row_metric& rows, const tensor& expected,
                                        const tensor_statistics& of_pair, const measure_settings& settings) {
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
    return control_shown_by(
        measure_statistics(control, expected, {}, none, {settings.threads, {}, settings.kernels}).statistics);
}

/// Sets the pair's statistics, and what each control that is to be used shows.
inline void measure_elements(const tensor& actual, const tensor& expected,
                             std::span<const std::optional<tensor>> controls, const erased_rule& rule,
                             const measure_settings& settings, measured_values& made,
                             std::vector<measured_control>& shown) {
    std::vector<tensor> usable;
    for (std::size_t i = 0; i < shown.size(); ++i) {
        if (shown[i].use == control_use::used) usable.push_back(*controls[i]);
    }
    made.of_user.push_back(rule.metric(made.context));
    const pass_results found = measure_statistics(actual, expected, usable, made.of_user, settings);
    made.statistics = found.statistics;
    made.of_rule = std::move(made.of_user.back());
    made.of_user.pop_back();
    for (std::size_t i = 0, next = 0; i < shown.size(); ++i) {
        if (shown[i].use == control_use::used)
            shown[i] = measure_control(*controls[i], found.of_controls[next++], expected, made.statistics, settings);
    }
}

/// As measure_elements(), by sketching each tensor that is not a sketch already.
inline void measure_sketches(const tensor& actual, const tensor& expected,
                             std::span<const std::optional<tensor>> controls, const measure_settings& settings,
                             measured_values& made, std::vector<measured_control>& shown) {
    const shared_sketch reference = sketch_of(expected, pass_settings_of(settings));
    const auto paired = [&](const tensor& other) {
        return sketched_pair{sketch_of(other, pass_settings_of(settings)), reference,
                             is_complex(other.type()) || is_complex(expected.type())};
    };
    made.sketches = std::make_shared<const sketched_pair>(paired(actual));
    made.statistics = estimate_statistics(*made.sketches, expected.size());
    for (std::size_t i = 0; i < shown.size(); ++i) {
        if (shown[i].use == control_use::used)
            shown[i] = control_shown_by(estimate_statistics(paired(*controls[i]), expected.size()));
    }
}

ASSAY_API measured_values measure_values(const tensor& actual, const tensor& expected,
                                         std::span<const std::optional<tensor>> controls, const pair_context& context,
                                         const erased_rule& rule, std::span<const erased_metric> user_metrics,
                                         const measure_settings& settings) {
    measured_values made{context, actual.shape(), expected.shape(), {}, {}, {user_metrics.begin(), user_metrics.end()}};
    made.is_estimated = is_sketched(actual) || is_sketched(expected);
    if (made.is_estimated && (!rule.is_auto() || !user_metrics.empty()))
        throw error(std::string(fingerprints_lack_elements));
    if (!made.shapes_agree()) return made;
    std::vector<measured_control> shown;
    for (const std::optional<tensor>& control : controls) shown.push_back({use_of(control, actual, expected, context)});
    made.is_estimated ? measure_sketches(actual, expected, controls, settings, made, shown)
                      : measure_elements(actual, expected, controls, rule, settings, made, shown);
    made.controls = take_noise(shown, made.context);
    made.stored_control = take_stored_noise(actual, expected, made.context);
    const auto is_used = [&](std::size_t control) { return made.controls[control] == control_use::used; };
    if (rule.is_auto() && !made.is_estimated)
        made.quantisation = fit_quantisation(actual, expected, made.statistics, made.context, controls, is_used);
    return made;
}

/// The hashes overrule the estimates, and no element can be named.
inline void judge_sketches(const measured_values& measured, judgement& made) {
    if (std::string found = measured.sketches->exact_difference(measured.context.precision()); !found.empty()) {
        made = {false, std::move(found), made.rel_l2_limit, made.max_abs_limit};
    } else if (!made.passed) {
        made.reason.insert(0, "by the fingerprint, ");
    }
    made.offender.reset();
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
    if (measured.sketches) {
        judge_sketches(measured, made);
    } else if (statistics.nonfinite.mismatched != 0) {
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
    if (measured.sketches) found.diagnosis = causes::of_sketches(*measured.sketches, failed);
    if (measured.is_estimated) return found;
    for (auto policy = policies.begin(); policy != policies.end() && !found.diagnosis; ++policy)
        found.diagnosis = (*policy)(failed);
    if (!found.diagnosis) found.diagnosis = diagnose(failed);
    if (with_pictures) found.pictures = error_pictures(failed);
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail
