/// The bodies of tensor/detail/stages.hpp.
#pragma once

#include <assay/tensor/detail/causes/error_pictures.hpp>
#include <assay/tensor/detail/judge/wording.hpp>
#include <assay/tensor/detail/measure/pass.hpp>
#include <assay/tensor/detail/measure/statistics_metric.hpp>
#include <assay/tensor/detail/stages.hpp>
#include <assay/tensor/diagnose.hpp>

#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

ASSAY_API measured_values measure_values(const tensor& actual, const tensor& expected, const pair_context& context,
                                         const erased_rule& rule, std::span<const erased_metric> user_metrics,
                                         const measure_settings& settings) {
    measured_values made{context, actual.shape(), expected.shape(), {}, {}, {user_metrics.begin(), user_metrics.end()}};
    if (!made.shapes_agree()) return made;
    std::vector<erased_metric>& metrics = made.of_user;
    metrics.reserve(metrics.size() + 2);
    metrics.push_back(erased_metric::of(statistics_metric()));
    metrics.push_back(rule.metric(context));
    run_pass(actual, expected, metrics, {.threads = settings.threads, .progress = settings.progress});
    made.of_rule = std::move(metrics.back());
    made.statistics = metrics[user_metrics.size()].as<statistics_metric>().value();
    metrics.resize(user_metrics.size());
    return made;
}

ASSAY_API ruling pair_judge::judge(const measured_values& measured) {
    const tensor_statistics& statistics = measured.statistics;
    ruling ruled{.noise = noise_.budget(measured.context).rel_l2};
    judgement& made = ruled.judgement;
    if (!measured.shapes_agree()) {
        made = shapes_differ(measured.actual_shape, measured.expected_shape);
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
