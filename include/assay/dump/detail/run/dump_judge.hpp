/// Gives each measured pair of a dump its verdict.
#pragma once

#include <assay/dump/detail/pairing/name_pairing.hpp>
#include <assay/dump/detail/recorded/recorded_judge.hpp>
#include <assay/dump/detail/run/flips.hpp>
#include <assay/dump/detail/run/policy_access.hpp>
#include <assay/tensor/detail/judge/caveats.hpp>

#include <array>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// Takes the pairs of one rank and step, in run order.
class dump_judge {
public:
    dump_judge(const dump_options& options, bool in_run_order)
        : options_(options), judge_(policy_access::rule(options.rule), in_run_order), flips_(options) {}

    pair_verdict judge(const entry_pair& pair, const pair_measurement& measured) {
        if (const auto* values = std::get_if<measured_values>(&measured)) return judge_values(pair, *values);
        if (const auto* recorded = std::get_if<measured_records>(&measured)) {
            const statistic_tolerance tolerance = policy_access::tolerance(options_.rule, recorded->context);
            return verdict_of({judge_records(recorded->records, recorded->context, tolerance, judge_.noise())});
        }
        if (const auto* problem = std::get_if<unmeasured>(&measured)) {
            if (problem->is_error) return {verdict::error, {{false, problem->reason}}};
            return {verdict::skip, {}, "not compared: " + problem->reason};
        }
        return {options_.allow_missing ? verdict::skip : verdict::fail, {{false, absence_text(pair)}}};
    }

private:
    static pair_verdict verdict_of(ruling ruled) {
        return {ruled.judgement.passed ? verdict::pass : verdict::fail, std::move(ruled)};
    }

    pair_verdict judge_values(const entry_pair& pair, const measured_values& values) {
        pair_verdict made = verdict_of(judge_.judge(values));
        const tensor_statistics& measured = values.statistics;
        if (!made.ruling.is_by_noise || !values.shapes_agree() || measured.nonfinite.mismatched != 0) return made;
        if (made.verdict == verdict::pass && is_beyond_judging(made.ruling) && measured.max_abs_err != 0) {
            return {verdict::skip, made.ruling,
                    concat({"not compared: it is all noise, or a control is wrong; one is off by rel_l2 ",
                            rounded_text(*made.ruling.measured_noise)})};
        }
        if (made.verdict == verdict::fail && !made.ruling.measured_noise &&
            is_rounding_of_zero(values, made.ruling.noise)) {
            last_sizes_ = {};  // Such tensors stand alone. Several in a row are a fault in small values.
            return {verdict::skip, made.ruling,
                    "not compared: both sides are what rounding leaves of zero, beside the tensors before"};
        }
        if (made.verdict == verdict::fail && !values.is_estimated) made = excused(pair, values, made).value_or(made);
        if (made.verdict == verdict::pass) remember(pair, values);
        return made;
    }

    /// A verdict of pass, if a flip explains all that is wrong.
    std::optional<pair_verdict> excused(const entry_pair& pair, const measured_values& values,
                                        const pair_verdict& failed) try {
        if (is_exact(values.context.precision())) {
            std::string remark = flips_.explain_indexes(pair);
            if (!remark.empty()) return pair_verdict{verdict::pass, failed.ruling, std::move(remark)};
        }
        if (!flips_.may_mend(values.statistics)) return std::nullopt;
        const opened_pair opened = open_pair(pair, options_);
        const auto passes = [&](const std::optional<mended_tensor>& mended) {
            return mended && judge_
                                 .judge(measure_values(mended->actual, opened.expected, {}, values.context,
                                                       policy_access::rule(options_.rule), {}, {}))
                                 .judgement.passed;
        };
        if (const auto mended = flips_.without_tied_rows(opened); passes(mended))
            return pair_verdict{.ruling = failed.ruling, .remark = mended->remark, .has_rows_left_out = true};
        const auto mended = flips_.without_flipped_gates(opened, values.statistics);
        if (!passes(mended)) return std::nullopt;
        judge_.noise().observe_flip(values.statistics, values.context);
        return pair_verdict{verdict::pass, failed.ruling, mended->remark};
    } catch (const error&) {
        return std::nullopt;  // A file has changed, which diagnosis will meet and report.
    }

    static double rms_of(const side_statistics& side, std::uint64_t count) noexcept {
        return side.l2norm / std::sqrt(static_cast<double>(count));
    }

    void remember(const entry_pair& pair, const measured_values& values) {
        if (!values.is_estimated) flips_.add_passed(pair, values);
        const error_statistics& part = beside_mask(values.statistics);
        if (is_exact(values.context.precision()) || part.count < many_elements || part.expected.l2norm == 0) return;
        last_sizes_ = {rms_of(part.expected, part.count), last_sizes_[0]};
    }

    /// A sum that is zero in exact arithmetic, such as the gradient of an attention key's bias, leaves unrelated
    /// roundings of its terms on each side. The two tensors before it stand in for those terms. Such sums run over
    /// all tokens, so only a vector is taken for one.
    [[nodiscard]] bool is_rounding_of_zero(const measured_values& values, double noise) const noexcept {
        const tensor_statistics& measured = values.statistics;
        const dtype reference = values.context.expected;
        const double of_reference = facts(reference).digits > 11 ? budget_of(reference).peak : least_noise(reference);
        const auto is_within = [&](const side_statistics& side, double share) {
            return side.l2norm != 0 && rms_of(side, measured.count) <= share * smaller(last_sizes_[0], last_sizes_[1]);
        };
        const bool unrelated = measured.rel_l2 > 0.25 && std::abs(measured.cosine) < 0.95;
        return values.expected_shape.size() == 1 && measured.count >= many_elements && unrelated &&
               is_within(measured.expected, of_reference) && is_within(measured.actual, noise);
    }

    [[nodiscard]] std::string absence_text(const entry_pair& pair) const {
        if (pair.actual == nullptr) return "missing from ACTUAL";
        const std::string sought = name_in_expected(pair, options_.names);
        return sought == pair.actual->name ? "only in ACTUAL" : "only in ACTUAL, though renamed to " + sought;
    }

    const dump_options& options_;
    pair_judge judge_;
    flip_tracker flips_;
    std::array<double, 2> last_sizes_{};  // The root mean squares of the last two tensors that passed.
};

}  // namespace assay::inline ASSAY_ABI::detail
