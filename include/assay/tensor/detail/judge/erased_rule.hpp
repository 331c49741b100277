/// A verdict rule of any type.
#pragma once

#include <assay/tensor/auto_rule.hpp>
#include <assay/tensor/detail/measure/erased_metric.hpp>
#include <assay/tensor/rule.hpp>

#include <memory>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// It is itself a rule. Each copy remembers only the pairs that it has judged.
class erased_rule {
public:
    template <verdict_rule Rule>
    static erased_rule of(Rule rule) {
        return erased_rule(std::make_unique<model<Rule>>(std::move(rule)));
    }

    erased_rule(const erased_rule& other) : held_(other.held_->clone()) {}
    erased_rule(erased_rule&&) = default;
    erased_rule& operator=(erased_rule other) noexcept {
        held_ = std::move(other.held_);
        return *this;
    }
    ~erased_rule() = default;

    [[nodiscard]] bool is_auto() const noexcept { return held_->is_auto(); }
    [[nodiscard]] erased_metric metric(const pair_context& pair) const { return held_->metric(pair); }
    judgement judge(const tensor_statistics& measured, const pair_context& pair, const erased_metric& metric) {
        return held_->judge(measured, pair, metric);
    }

private:
    struct base {
        virtual ~base() = default;
        [[nodiscard]] virtual std::unique_ptr<base> clone() const = 0;
        [[nodiscard]] virtual bool is_auto() const noexcept = 0;
        [[nodiscard]] virtual erased_metric metric(const pair_context& pair) const = 0;
        virtual judgement judge(const tensor_statistics& measured, const pair_context& pair,
                                const erased_metric& metric) = 0;
    };

    template <class Rule>
    struct model final : base {
        explicit model(Rule given) : rule(std::move(given)) {}
        [[nodiscard]] std::unique_ptr<base> clone() const override { return std::make_unique<model>(rule); }
        [[nodiscard]] bool is_auto() const noexcept override { return std::same_as<Rule, auto_rule>; }

        [[nodiscard]] erased_metric metric([[maybe_unused]] const pair_context& pair) const override {
            if constexpr (rule_with_metric<Rule>) {
                return erased_metric::of(rule.metric(pair));
            } else {
                return {};
            }
        }

        judgement judge(const tensor_statistics& measured, const pair_context& pair,
                        [[maybe_unused]] const erased_metric& done) override {
            if constexpr (rule_with_metric<Rule>) {
                return rule.judge(measured, pair, done.as<decltype(rule.metric(pair))>());
            } else {
                return rule.judge(measured, pair);
            }
        }

        Rule rule;
    };

    explicit erased_rule(std::unique_ptr<base> held) noexcept : held_(std::move(held)) {}

    std::unique_ptr<base> held_;
};

}  // namespace assay::inline ASSAY_ABI::detail
