/// Holders for tensor policies of any type, so that a dump's options can be chosen at run time.
///
///     options.rule = assay::ulp_rule{4};
///     options.metrics.emplace_back("sign_flips", sign_flips());
#pragma once

#include <assay/dump/detail/recorded/rule_tolerance.hpp>
#include <assay/tensor/detail/judge/erased_rule.hpp>

#include <concepts>
#include <functional>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail {
struct policy_access;
}  // namespace detail

/// A metric whose result is a column of the report.
template <class Metric>
concept reported_metric = tensor_metric<Metric> && requires(const Metric metric) {
    { metric.value() } -> std::convertible_to<double>;
};

/// A column that a metric of yours fills.
class metric_column {
public:
    template <reported_metric Metric>
    metric_column(std::string name, Metric fresh)
        : name_(std::move(name)),
          fresh_(detail::erased_metric::of(std::move(fresh))),
          value_of_([](const detail::erased_metric& done) { return static_cast<double>(done.as<Metric>().value()); }) {}

private:
    friend struct detail::policy_access;

    std::string name_;
    detail::erased_metric fresh_;
    double (*value_of_)(const detail::erased_metric& done);
};

/// Any verdict rule.
class any_rule {
public:
    template <class Rule>
        requires(!std::same_as<Rule, any_rule> && verdict_rule<Rule>)
    any_rule(Rule rule)
        : tolerance_([rule](const pair_context& pair) { return detail::tolerance_of(rule, pair); }),
          rule_(detail::erased_rule::of(std::move(rule))) {}

    /// Only for the error message: g++ does not say why a conversion is not viable.
    template <class Other>
        requires(!std::same_as<Other, any_rule> && !verdict_rule<Other>)
    any_rule(const Other&) = delete;  // The type does not satisfy the concept verdict_rule.

private:
    friend struct detail::policy_access;

    std::function<statistic_tolerance(const pair_context&)> tolerance_;
    detail::erased_rule rule_;
};

}  // namespace assay::inline ASSAY_ABI
