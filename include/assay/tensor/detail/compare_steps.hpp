/// The steps of compare() on either side of its pass: its arguments as tensors and one metric, its result in words.
#pragma once

#include <assay/tensor/comparison.hpp>
#include <assay/tensor/detail/judge/judging.hpp>
#include <assay/tensor/detail/measure/measure.hpp>

#include <string>
#include <type_traits>

namespace assay::inline ASSAY_ABI::detail {

template <class Tensor>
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

}  // namespace assay::inline ASSAY_ABI::detail
