/// The noise of a run: what was measured, or else what each type rounds away and what earlier tensors passed on.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/tensor/detail/judge/error_budget.hpp>
#include <assay/tensor/rule.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// Takes the pairs of one rank and step in run order, whether they are known by values or by statistics.
class noise_model {
public:
    /// `in_run_order` is false if the order of the pairs is only a guess.
    explicit noise_model(bool in_run_order = false) noexcept : in_run_order_(in_run_order) {}

    /// What the next pair may hold.
    [[nodiscard]] ASSAY_API error_budget budget(const pair_context& pair,
                                                std::uint64_t count = many_elements) const noexcept;

    /// Where that budget comes from: "float32 rounding", "error 0.002 upstream in conv1".
    [[nodiscard]] ASSAY_API std::string source(const pair_context& pair, std::uint64_t count = many_elements) const;

    /// The verdict of auto_rule. A pair that passes raises the budget of later ones.
    ASSAY_API judgement judge(const tensor_statistics& measured, const pair_context& pair);

    /// Learns from a pair that another rule judges.
    ASSAY_API void observe(const tensor_statistics& measured, const pair_context& pair);

    /// Learns from a pair whose statistics passed with this relative difference.
    ASSAY_API void observe_statistics(double difference, const pair_context& pair);

    /// Learns from a pair that is off only because a gate flipped. What follows from it carries that error.
    ASSAY_API void observe_flip(const tensor_statistics& measured, const pair_context& pair);

    /// The rel_l2 that controls show in the next pair, with its floors. Nothing without controls.
    [[nodiscard]] ASSAY_API std::optional<double> noise_of(const pair_context& pair,
                                                           std::uint64_t count) const noexcept;

private:
    struct inheritance {
        error_budget budget;
        std::string source;
    };

    ASSAY_API void pass_on(const error_budget& seen, std::uint64_t count, const error_budget& allowed,
                           const pair_context& pair);

    inheritance for_few_;
    inheritance for_many_;
    double ceiling_ = 0;
    bool in_run_order_;
    std::size_t passed_ = 0;
    double loudest_noise_ = 0;  // Of the tensors that passed, by their controls.
    measured_noise of_flips_;
    std::string flipped_in_;
};

}  // namespace assay::inline ASSAY_ABI::detail

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/noise_model.hpp>
#endif
