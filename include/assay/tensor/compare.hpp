/// Compares two tensors in one call. Standard library only.
///
///     if (const auto result = assay::compare(output, reference); !result) std::cerr << result << '\n';
///     assay::compare(output, reference, {.precision = assay::dtype::tf32});
///     assay::compare(output, reference, assay::ulp_rule{2});   // from <assay/tensor/elementwise_rules.hpp>
#pragma once

#include <assay/tensor/auto_rule.hpp>
#include <assay/tensor/comparison.hpp>
#include <assay/tensor/diagnose.hpp>
#include <assay/tensor/measure.hpp>

#include <optional>
#include <type_traits>

namespace assay::inline ASSAY_ABI {

struct compare_options {
    std::optional<dtype> precision{};  ///< What the values were computed in, if coarser than their type.
    std::size_t threads = 0;           ///< For tensors of over a million elements; 0 is one a core.

    any_diagnosis diagnose{};  ///< A policy of your own, to try before the built-in ones.
};

/// A contiguous range, a tensor_view, or a tensor read from a file.
template <class Tensor>
concept comparable_tensor = tensor_like<Tensor> || std::same_as<Tensor, tensor>;

namespace detail {

template <comparable_tensor Tensor>
tensor as_tensor(const Tensor& given) {
    if constexpr (std::same_as<Tensor, tensor>) {
        return given;
    } else if constexpr (element_range<Tensor>) {
        return tensor(tensor_view<range_element<Tensor>>(given));
    } else {
        return tensor(given);
    }
}

template <comparable_tensor Tensor>
auto work_value() {
    if constexpr (std::same_as<Tensor, tensor>) {
        return any_work{};
    } else if constexpr (element_range<Tensor>) {
        return work_type<format_of<range_element<Tensor>>>{};
    } else {
        return work_type<format_of<typename Tensor::value_type>>{};
    }
}

/// The wider working type. Types known at compile time instantiate only their own kernel.
template <class A, class B>
using common_work =
    std::conditional_t<std::same_as<A, any_work> || (!std::same_as<B, any_work> && sizeof(A) > sizeof(B)), A, B>;

inline no_metric joined_metrics() noexcept { return {}; }

template <class First, class... Others>
auto joined_metrics(const First& first, const Others&... others) {
    return metric_pair<First, decltype(joined_metrics(others...))>{first, joined_metrics(others...)};
}

inline void hand_back(const no_metric&) noexcept {}

template <class Joined, class First, class... Others>
void hand_back(const Joined& joined, First& first, Others&... others) {
    first = joined.first;
    hand_back(joined.second, others...);
}

inline void find_cause(comparison& result, const failed_pair& pair, const compare_options& options) {
    std::optional<diagnosis> found = options.diagnose ? options.diagnose(pair) : std::nullopt;
    if (!found) found = diagnose(pair);
    if (!found) found = unexplained(nullptr);
    result.cause = std::move(found->cause);
    result.evidence = std::move(found->evidence);
}

inline void describe(comparison& result, const tensor& actual, const tensor& expected) {
    const tensor_statistics& measured = result.statistics;
    result.passed = result.judgement.passed;
    if (measured.count != 0) result.worst_index = index_at(measured.worst.position, expected.shape());
    std::string& text = result.message;
    text.append(result.passed ? "tensors agree (" : "tensors differ (").append(to_string(actual.type()));
    if (actual.type() != expected.type()) text.append(" against ").append(to_string(expected.type()));
    if (actual.shape() == expected.shape()) text.append(" ").append(extents_text(expected.shape()));
    if (result.passed) {
        text.append("): rel_l2 ").append(rounded_text(measured.rel_l2));
        text.append(", max_abs_err ").append(rounded_text(measured.max_abs_err));
        return;
    }
    text.append("): ").append(reason_text(result.judgement, measured));
    const std::string offender = offender_text(result.judgement, measured, expected.shape());
    if (!offender.empty()) text.append("\n  worst at ").append(offender);
    if (!result.cause.empty()) text.append("\n  cause: ").append(result.cause).append(": ").append(result.evidence);
}

}  // namespace detail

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
        detail::find_cause(result, {a, e, result.statistics, pair, detail::budget_of(pair.precision()).rel_l2},
                           options);
    }
    detail::describe(result, a, e);
    return result;
}

template <comparable_tensor Actual, comparable_tensor Expected>
[[nodiscard]] comparison compare(const Actual& actual, const Expected& expected, const compare_options& options = {}) {
    return compare(actual, expected, auto_rule(), options);
}

}  // namespace assay::inline ASSAY_ABI
