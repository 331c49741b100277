/// Compares two tensors in one call. Standard library only.
///
///     if (const auto result = assay::compare(output, reference); !result) std::cerr << result << '\n';
///     assay::compare(output, reference, {.precision = assay::dtype::tf32});
///     assay::compare(output, reference, assay::ulp_rule{2});   // from <assay/tensor/elementwise_rules.hpp>
#pragma once

#include <assay/tensor/auto_rule.hpp>
#include <assay/tensor/comparison.hpp>
#include <assay/tensor/detail/compare_steps.hpp>
#include <assay/tensor/diagnose.hpp>

#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct compare_options {
    std::optional<dtype> precision{};        ///< What the values were computed in, if coarser than their type.
    std::size_t threads = 0;                 ///< For tensors of over a million elements; 0 is one a core.
    std::vector<any_diagnosis> diagnoses{};  ///< Tried before the built-in ones.
};

/// Any further `metrics`, which should be fresh, join the same pass and hold their results afterwards.
template <comparable_tensor Actual, comparable_tensor Expected, verdict_rule Rule, tensor_metric... Metrics>
[[nodiscard]] comparison compare(const Actual& actual, const Expected& expected, Rule rule,
                                 const compare_options& options = {}, Metrics&... metrics) {
    using work = detail::common_work<decltype(detail::work_value<Actual>()), decltype(detail::work_value<Expected>())>;
    const tensor a = detail::as_tensor(actual);
    const tensor e = detail::as_tensor(expected);
    const pair_context pair{{}, a.type(), e.type(), options.precision};
    comparison result;
    if (a.shape() == e.shape()) {
        const auto fresh =
            detail::joined_metrics(detail::statistics_metric(), detail::metric_of(rule, pair), metrics...);
        const auto measured = detail::measure<work>(a, e, fresh, {options.threads});
        detail::hand_back(measured.second.second, metrics...);
        result.statistics = measured.first.value();
        result.judgement = detail::apply_rule(rule, result.statistics, pair, measured.second.first);
    } else {
        result.judgement = detail::shapes_differ(a.shape(), e.shape());
    }
    if (!result.judgement.passed) {
        const failed_pair failed{a, e, result.statistics, pair, detail::budget_of(pair.precision()).rel_l2};
        diagnosis found = detail::find_cause(failed, options.diagnoses).value_or(detail::unexplained(nullptr));
        result.cause = std::move(found.cause);
        result.evidence = std::move(found.evidence);
    }
    detail::describe(result, a, e);
    return result;
}

template <comparable_tensor Actual, comparable_tensor Expected>
[[nodiscard]] comparison compare(const Actual& actual, const Expected& expected, const compare_options& options = {}) {
    return compare(actual, expected, auto_rule(), options);
}

}  // namespace assay::inline ASSAY_ABI
