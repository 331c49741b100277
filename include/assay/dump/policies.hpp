/// Holders for tensor policies of any type, so that a dump's options can be chosen at run time.
/// A metric is called once a block, so the indirection costs next to nothing.
#pragma once

#include <assay/core/value.hpp>
#include <assay/dump/rule_tolerance.hpp>
#include <assay/tensor/diagnosis.hpp>
#include <assay/tensor/rule.hpp>

#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

/// A metric whose result is a column of the report.
template <class Metric>
concept reported_metric = tensor_metric<Metric> && requires(const Metric metric) {
    { metric.value() } -> std::convertible_to<double>;
};

namespace detail {

/// Any metric, or none.
class erased_metric {
public:
    erased_metric() = default;
    template <tensor_metric Metric>
    static erased_metric of(Metric metric) {
        erased_metric made;
        if constexpr (!std::same_as<Metric, no_metric>) made.held_ = std::make_unique<model<Metric>>(std::move(metric));
        return made;
    }
    erased_metric(const erased_metric& other) : held_(other.held_ ? other.held_->clone() : nullptr) {}
    erased_metric(erased_metric&&) = default;
    erased_metric& operator=(erased_metric other) noexcept {
        held_ = std::move(other.held_);
        return *this;
    }
    ~erased_metric() = default;

    template <class Work>
    void add(const block<Work>& next) {
        if (held_) held_->add(next);
    }
    void merge(const erased_metric& later) {
        if (held_) held_->merge(*later.held_);
    }

    /// `Metric` must be the type that it was made of.
    template <class Metric>
    [[nodiscard]] const Metric& as() const noexcept {
        return static_cast<const model<Metric>&>(*held_).metric;
    }

private:
    struct base {
        virtual ~base() = default;
        [[nodiscard]] virtual std::unique_ptr<base> clone() const = 0;
        virtual void add(const block<float>& next) = 0;
        virtual void add(const block<double>& next) = 0;
        virtual void add(const block<element>& next) = 0;
        virtual void merge(const base& later) = 0;
    };

    template <class Metric>
    struct model final : base {
        explicit model(Metric given) : metric(std::move(given)) {}
        [[nodiscard]] std::unique_ptr<base> clone() const override { return std::make_unique<model>(metric); }
        void add(const block<float>& next) override { feed(metric, next); }
        void add(const block<double>& next) override { feed(metric, next); }
        void add(const block<element>& next) override { feed(metric, next); }
        void merge(const base& later) override { metric.merge(static_cast<const model&>(later).metric); }

        Metric metric;
    };

    std::unique_ptr<base> held_;
};

}  // namespace detail

/// A column that a user's metric fills: `metric_column{"sign_flips", sign_flips{}}`.
class metric_column {
public:
    template <reported_metric Metric>
    metric_column(std::string name, Metric fresh)
        : name_(std::move(name)),
          fresh_(detail::erased_metric::of(std::move(fresh))),
          value_of_([](const detail::erased_metric& done) { return static_cast<double>(done.as<Metric>().value()); }) {}

    [[nodiscard]] const std::string& name() const noexcept { return name_; }

    // For assay's own use.
    [[nodiscard]] const detail::erased_metric& fresh() const noexcept { return fresh_; }
    [[nodiscard]] double value_of(const detail::erased_metric& done) const { return value_of_(done); }

private:
    std::string name_;
    detail::erased_metric fresh_;
    double (*value_of_)(const detail::erased_metric&);
};

/// Any verdict rule.
class any_rule {
public:
    template <class Rule>
        requires(!std::same_as<Rule, any_rule> && verdict_rule<Rule>)
    any_rule(Rule rule)
        : metric_(
              [rule](const pair_context& pair) { return detail::erased_metric::of(detail::metric_of(rule, pair)); }),
          tolerance_([rule](const pair_context& pair) { return detail::tolerance_of(rule, pair); }),
          judge_([rule](const tensor_statistics& measured, const pair_context& pair,
                        [[maybe_unused]] const detail::erased_metric& metric) mutable {
              if constexpr (detail::rule_with_metric<Rule>) {
                  return rule.judge(measured, pair, metric.as<decltype(rule.metric(pair))>());
              } else {
                  return rule.judge(measured, pair);
              }
          }) {}

    /// Only for the error message: g++ does not say why a conversion is not viable.
    template <class Other>
        requires(!std::same_as<Other, any_rule> && !verdict_rule<Other>)
    any_rule(const Other&) = delete;  // The type does not satisfy the concept verdict_rule.

    [[nodiscard]] detail::erased_metric metric(const pair_context& pair) const { return metric_(pair); }
    [[nodiscard]] statistic_tolerance tolerance(const pair_context& pair) const { return tolerance_(pair); }
    judgement judge(const tensor_statistics& measured, const pair_context& pair, const detail::erased_metric& metric) {
        return judge_(measured, pair, metric);
    }

private:
    std::function<detail::erased_metric(const pair_context&)> metric_;
    std::function<statistic_tolerance(const pair_context&)> tolerance_;
    std::function<judgement(const tensor_statistics&, const pair_context&, const detail::erased_metric&)> judge_;
};

}  // namespace assay::inline ASSAY_ABI
