/// The bodies of tensor/compare.hpp.
#pragma once

#include <assay/core/detail/thread_pool.hpp>
#include <assay/tensor/compare.hpp>
#include <assay/tensor/detail/judge/caveats.hpp>
#include <assay/tensor/detail/judge/wording.hpp>
#include <assay/tensor/detail/stages.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline std::string warnings_text(const measured_values& measured, const ruling& ruled) {
    std::string text;
    const auto warn = [&](std::string_view warning) { text.append("\n  warning: ").append(warning); };
    const bool passed = ruled.judgement.passed;
    if (passed && has_little_finite(measured.statistics))
        warn("only " + counted(measured.statistics.count, "finite element") + " could be compared");
    if (hides_most_elements(measured, ruled))
        warn("most elements are too small beside the largest for an error in them to show");
    if (passed && ruled.has_far_control) warn("a control is itself far off, and has raised the limit");
    for (const control_use use : measured.controls) {
        if (use == control_use::identical) warn("a control equals the reference, so it shows no noise");
        if (!control_problem(use).empty()) warn(concat({"a control was not used: it ", control_problem(use)}));
    }
    if (const std::string_view why = control_problem(measured.stored_control); !why.empty())
        warn(concat({"the fingerprint's control was not used: it ", why}));
    if (measured.sketches) text += concat({"\n  estimated from a fingerprint: ", estimates_caveat});
    return text;
}

inline std::string comparison_text(const comparison& result, const measured_values& measured, const ruling& ruled) {
    const pair_context& types = measured.context;
    const tensor_statistics& figures = measured.statistics;
    std::string text = concat({result.passed ? "tensors agree (" : "tensors differ (", to_string(types.actual)});
    if (types.actual != types.expected) text.append(" against ").append(to_string(types.expected));
    if (measured.shapes_agree()) text.append(" ").append(extents_text(measured.expected_shape));
    if (result.passed) {
        text +=
            concat({"): rel_l2 ", rounded_text(figures.rel_l2), ", max_abs_err ", rounded_text(figures.max_abs_err)});
        const double limit = result.judgement.rel_l2_limit.value_or(0);
        if (limit != 0) text += concat({"; a fault under rel_l2 ", rounded_text(limit), " would not show"});
        return text + warnings_text(measured, ruled);
    }
    text.append("): ").append(reason_text(result.judgement, figures));
    const std::string offender = offender_text(result.judgement, figures, measured.expected_shape);
    if (!offender.empty() && !measured.is_estimated) text.append("\n  worst at ").append(offender);
    if (!result.cause.empty()) text.append("\n  cause: ").append(result.cause).append(": ").append(result.evidence);
    if (result.cause == "unknown" && is_doubtful_failure(measured, ruled)) {
        text.append("\n  this may be noise; to tell, give a healthy result in the same precision as a control");
    }
    return text + warnings_text(measured, ruled);
}

/// A dense matrix meets a flat range of its size in storage order.
inline tensor fitted_to(const tensor& other, const tensor& given) {
    const tensor_data& data = data_of(given);
    const bool flattens =
        data.in_storage_order && other.shape().size() == 1 && given.shape().size() != 1 && other.size() == given.size();
    return flattens ? make_tensor({data.type, data.in_storage_order, data.stored}, other.shape()) : given;
}

ASSAY_API comparison compare_tensors(const tensor& given_actual, const tensor& given_expected, const erased_rule* rule,
                                     const compare_options& options, std::span<erased_metric> metrics) {
    const tensor actual = fitted_to(given_expected, given_actual);
    const tensor expected = fitted_to(given_actual, given_expected);
    const erased_rule chosen = rule != nullptr ? *rule : erased_rule::of(auto_rule());
    const pair_context context{{}, actual.type(), expected.type(), options.precision};
    std::vector<std::optional<tensor>> controls;
    controls.reserve(options.controls.size());
    for (const tensor& each : options.controls) controls.emplace_back(fitted_to(expected, each));
    thread_pool threads(options.threads);
    const measured_values measured = measure_values(actual, expected, controls, context, chosen, metrics, {&threads});
    ruling ruled = pair_judge(chosen, false).judge(measured);
    // An assertion that passes shows no warning, so it must not pass on a control that allows anything.
    if (is_beyond_judging(ruled) && measured.statistics.max_abs_err != 0) {
        ruled.judgement = {false, "a control is itself off by rel_l2 " + rounded_text(*ruled.measured_noise) +
                                      ", so nothing can be judged by it"};
    }

    comparison result{
        .passed = ruled.judgement.passed, .judgement = ruled.judgement, .statistics = measured.statistics};
    if (!result.passed) {
        const diagnosis found = diagnose_values(actual, expected, measured, ruled, options.diagnoses, false)
                                    .diagnosis.value_or(unexplained(nullptr));
        result.cause = found.cause;
        result.evidence = found.evidence;
    }
    if (measured.statistics.count != 0 && !measured.is_estimated)
        result.worst_index = index_at(measured.statistics.worst.position, expected.shape());
    result.message = comparison_text(result, measured, ruled);
    std::copy(measured.of_user.begin(), measured.of_user.end(), metrics.begin());
    return result;
}

}  // namespace assay::inline ASSAY_ABI::detail
