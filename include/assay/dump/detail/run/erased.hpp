/// Metrics and rules of any type. A metric is called once a block, so the indirection costs next to nothing.
#pragma once

#include <assay/dump/detail/recorded/rule_tolerance.hpp>
#include <assay/tensor/auto_rule.hpp>
#include <assay/tensor/detail/judge/judging.hpp>

#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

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
    void add(const tensor_block<Work>& next) {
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
        virtual void add(const tensor_block<float>& next) = 0;
        virtual void add(const tensor_block<double>& next) = 0;
        virtual void add(const tensor_block<element>& next) = 0;
        virtual void merge(const base& later) = 0;
    };

    template <class Metric>
    struct model final : base {
        explicit model(Metric given) : metric(std::move(given)) {}
        [[nodiscard]] std::unique_ptr<base> clone() const override { return std::make_unique<model>(metric); }
        void add(const tensor_block<float>& next) override { feed(metric, next); }
        void add(const tensor_block<double>& next) override { feed(metric, next); }
        void add(const tensor_block<element>& next) override { feed(metric, next); }
        void merge(const base& later) override { metric.merge(static_cast<const model&>(later).metric); }

        Metric metric;
    };

    std::unique_ptr<base> held_;
};

struct erased_column {
    std::string name;
    erased_metric fresh;
    double (*value_of)(const erased_metric& done);
};

/// Any rule, and itself a rule. Copies judge on their own, and share the rest.
class erased_rule {
public:
    template <verdict_rule Rule>
    static erased_rule of(Rule rule) {
        erased_rule made;
        const auto shared = std::make_shared<const Rule>(rule);
        made.metric_ = [shared](const pair_context& pair) { return erased_metric::of(metric_of(*shared, pair)); };
        made.tolerance_ = [shared](const pair_context& pair) { return tolerance_of(*shared, pair); };
        made.judge_ = [own = std::move(rule)](const tensor_statistics& measured, const pair_context& pair,
                                              [[maybe_unused]] const erased_metric& metric) mutable {
            if constexpr (rule_with_metric<Rule>) {
                return own.judge(measured, pair, metric.as<decltype(own.metric(pair))>());
            } else {
                return own.judge(measured, pair);
            }
        };
        made.is_auto_ = std::same_as<Rule, auto_rule>;
        return made;
    }

    [[nodiscard]] bool is_auto() const noexcept { return is_auto_; }
    [[nodiscard]] erased_metric metric(const pair_context& pair) const { return metric_(pair); }
    [[nodiscard]] statistic_tolerance tolerance(const pair_context& pair) const { return tolerance_(pair); }
    judgement judge(const tensor_statistics& measured, const pair_context& pair, const erased_metric& metric) {
        return judge_(measured, pair, metric);
    }

private:
    erased_rule() = default;

    std::function<erased_metric(const pair_context&)> metric_;
    std::function<statistic_tolerance(const pair_context&)> tolerance_;
    std::function<judgement(const tensor_statistics&, const pair_context&, const erased_metric&)> judge_;
    bool is_auto_ = false;
};

/// Opens any_rule and metric_column.
struct dump_policy_access {
    template <class Holder>
    static const auto& held(const Holder& holder) noexcept {
        return holder.held_;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
