/// The bodies of tensor/compare.hpp.
#pragma once

#include <assay/tensor/compare.hpp>
#include <assay/tensor/detail/judge/wording.hpp>
#include <assay/tensor/detail/stages.hpp>

#include <algorithm>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

inline std::string comparison_text(const comparison& result, const measured_values& measured) {
    const pair_context& types = measured.context;
    const tensor_statistics& figures = measured.statistics;
    std::string text = concat({result.passed ? "tensors agree (" : "tensors differ (", to_string(types.actual)});
    if (types.actual != types.expected) text.append(" against ").append(to_string(types.expected));
    if (measured.shapes_agree()) text.append(" ").append(extents_text(measured.expected_shape));
    if (result.passed) {
        text +=
            concat({"): rel_l2 ", rounded_text(figures.rel_l2), ", max_abs_err ", rounded_text(figures.max_abs_err)});
        if (!has_little_finite(figures)) return text;
        return concat({text, "\n  warning: only ", counted(figures.count, "finite element"), " could be compared"});
    }
    text.append("): ").append(reason_text(result.judgement, figures));
    const std::string offender = offender_text(result.judgement, figures, measured.expected_shape);
    if (!offender.empty()) text.append("\n  worst at ").append(offender);
    if (!result.cause.empty()) text.append("\n  cause: ").append(result.cause).append(": ").append(result.evidence);
    return text;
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
    const measured_values measured = measure_values(actual, expected, context, chosen, metrics, {options.threads});
    const ruling ruled = pair_judge(chosen).judge(measured);

    comparison result{
        .passed = ruled.judgement.passed, .judgement = ruled.judgement, .statistics = measured.statistics};
    if (!result.passed) {
        const diagnosis found = diagnose_values(actual, expected, measured, ruled, options.diagnoses, false)
                                    .diagnosis.value_or(unexplained(nullptr));
        result.cause = found.cause;
        result.evidence = found.evidence;
    }
    if (measured.statistics.count != 0)
        result.worst_index = index_at(measured.statistics.worst.position, expected.shape());
    result.message = comparison_text(result, measured);
    std::copy(measured.of_user.begin(), measured.of_user.end(), metrics.begin());
    return result;
}

}  // namespace assay::inline ASSAY_ABI::detail
