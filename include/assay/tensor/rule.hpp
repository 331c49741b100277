/// The verdict rule concept.
///
///     struct cosine_rule {
///         assay::judgement judge(const assay::tensor_statistics& measured, const assay::pair_context&) const {
///             return measured.cosine >= 0.999 ? assay::judgement{} : assay::judgement{false, "cosine is under 0.999"};
///         }
///     };
///
/// Other shapes, and non-finite values that disagree, fail a pair whatever its rule says.
#pragma once

#include <assay/tensor/dtype.hpp>
#include <assay/tensor/metric.hpp>
#include <assay/tensor/statistics.hpp>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI {

/// The error that healthy runs show in a tensor. All but `peak` are as in tensor_statistics.
struct measured_noise {
    double rel_l2 = 0;
    double peak = 0;  ///< The largest absolute error, over the largest expected magnitude.
    double typical_row = 0;
    double worst_row = 0;
};

struct pair_context {
    std::string_view name{};    ///< Empty outside a dump.
    dtype actual = dtype::f32;  ///< As computed: bf16, if a dump says that it widened that to float32.
    dtype expected = dtype::f32;
    std::optional<dtype> compute{};         ///< The precision that the user named, if any.
    std::optional<measured_noise> noise{};  ///< Set for judge() when controls say something of this tensor.
    /// Set when the sides are updates to weights: the error that rounding the weights themselves leaves in an element.
    std::optional<double> update_rounding{};

    /// The coarsest of the three. Integers on both sides stay exact.
    [[nodiscard]] constexpr dtype precision() const noexcept {
        const dtype stored_type = detail::coarser(actual, expected);
        return compute && !detail::is_exact(stored_type) ? detail::coarser(stored_type, *compute) : stored_type;
    }
};

struct judgement {
    bool passed = true;
    std::string reason{};  ///< Of a failure: the error beside its limit.
    std::optional<double> rel_l2_limit{};
    std::optional<double> max_abs_limit{};
    std::string limit_source{};
    std::optional<element_pair> offender{};  ///< The element to show, if it is not the one with the largest error.
};

namespace detail {

template <class Rule>
concept rule_with_metric = requires(Rule rule, const tensor_statistics& measured, const pair_context& pair) {
    { std::as_const(rule).metric(pair) } -> tensor_metric;
    { rule.judge(measured, pair, rule.metric(pair)) } -> std::same_as<judgement>;
};

template <class Rule>
concept rule_without_metric = requires(Rule rule, const tensor_statistics& measured, const pair_context& pair) {
    { rule.judge(measured, pair) } -> std::same_as<judgement>;
};

}  // namespace detail

/// Has `judgement judge(const tensor_statistics&, const pair_context&)`. A rule that must see the elements also has
/// `metric(const pair_context&) const`; that metric joins the pass, and comes back as judge()'s third argument.
///
/// In a dump, each rank and step gets a copy of the rule, which judges its pairs in run order and may remember them.
template <class Rule>
concept verdict_rule = std::copyable<Rule> && (detail::rule_with_metric<Rule> || detail::rule_without_metric<Rule>);

}  // namespace assay::inline ASSAY_ABI
