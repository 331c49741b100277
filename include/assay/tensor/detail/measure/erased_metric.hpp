/// A metric of any type. It is called once a block, so the indirection costs next to nothing.
#pragma once

#include <assay/tensor/metric.hpp>

#include <array>
#include <memory>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Gives a block to a metric, as doubles if it does not take the block as it is.
template <class Work, tensor_metric Metric>
void feed(Metric& metric, const tensor_block<Work>& next) {
    if constexpr (requires { metric.add(next); }) {
        metric.add(next);
    } else {
        std::array<double, block_size> actual;
        std::array<double, block_size> expected;
        for (std::size_t first = 0; first < next.size(); first += block_size) {
            const std::size_t size = next.size() - first < block_size ? next.size() - first : block_size;
            const auto add_part = [&](double element::*part) {
                for (std::size_t i = 0; i < size; ++i) {
                    actual[i] = element{next.actual[first + i]}.*part;
                    expected[i] = element{next.expected[first + i]}.*part;
                }
                metric.add(tensor_block<double>{{actual.data(), size}, {expected.data(), size}, next.offset + first});
            };
            add_part(&element::real);
            if (next.hints.complex) add_part(&element::imag);
        }
    }
}

/// Any metric, or none.
class erased_metric {
public:
    erased_metric() = default;
    template <tensor_metric Metric>
    static erased_metric of(Metric metric) {
        erased_metric made;
        made.held_ = std::make_unique<model<Metric>>(std::move(metric));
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

}  // namespace assay::inline ASSAY_ABI::detail
