/// Compares two tensors in one call. Standard library only.
///
///     if (const auto result = assay::compare(output, reference); !result) std::cerr << result << '\n';
///     assay::compare(output, reference, {.precision = assay::dtype::tf32});
///     assay::compare(output, reference, assay::ulp_rule{2});   // from <assay/tensor/elementwise_rules.hpp>
#pragma once

#include <assay/tensor/auto_rule.hpp>
#include <assay/tensor/comparison.hpp>
#include <assay/tensor/detail/judge/erased_rule.hpp>
#include <assay/tensor/diagnose.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct compare_options {
    std::optional<dtype> precision{};        ///< What the values were computed in, if coarser than their type.
    std::size_t threads = 0;                 ///< For tensors of over a million elements; 0 is one a core.
    std::vector<any_diagnosis> diagnoses{};  ///< Tried before the built-in ones.
    /// Healthy results in the precision of `actual`, such as a plain kernel's. Their error is the noise that auto_rule
    /// then goes by: `{.controls = {assay::tensor_of(plain)}}`.
    std::vector<tensor> controls{};
};

namespace detail {
/// A null `rule` is auto_rule. The `metrics` hold their results afterwards.
ASSAY_API comparison compare_tensors(const tensor& given_actual, const tensor& given_expected, const erased_rule* rule,
                                     const compare_options& options, std::span<erased_metric> metrics);
}  // namespace detail

/// Any further `metrics`, which should be fresh, join the same pass and hold their results afterwards.
template <comparable_tensor Actual, comparable_tensor Expected, verdict_rule Rule, tensor_metric... Metrics>
[[nodiscard]] comparison compare(const Actual& actual, const Expected& expected, Rule rule,
                                 const compare_options& options = {}, Metrics&... metrics) {
    const auto erased = detail::erased_rule::of(std::move(rule));
    std::array<detail::erased_metric, sizeof...(Metrics)> all{detail::erased_metric::of(metrics)...};
    comparison result = detail::compare_tensors(tensor_of(actual), tensor_of(expected), &erased, options, all);
    [[maybe_unused]] const detail::erased_metric* done = all.data();
    ((metrics = (done++)->as<Metrics>()), ...);
    return result;
}

template <comparable_tensor Actual, comparable_tensor Expected>
[[nodiscard]] comparison compare(const Actual& actual, const Expected& expected, const compare_options& options = {}) {
    return detail::compare_tensors(tensor_of(actual), tensor_of(expected), nullptr, options, {});
}

/// Only for the error message, which would otherwise list every type that the argument is not.
template <class Actual, class Expected, class... Others>
    requires((detail::hints_at_layout<Actual> && !comparable_tensor<Actual>) ||
             (detail::hints_at_layout<Expected> && !comparable_tensor<Expected>))
void compare(const Actual&, const Expected&, Others&&...) = delete;  // Its layout is unknown: see tensor_traits.

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/compare.hpp>
#endif
