/// Ranks ops by how much the error grows from their inputs to their outputs, whether they passed or not.
#pragma once

#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>
#include <assay/dump/detail/run/pair_result.hpp>
#include <assay/tensor/detail/measure/masks.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Statistics have no rel_l2. How far the extremes and the norm moved is the nearest measure that they allow.
inline double recorded_error(const recorded_statistics& actual, const recorded_statistics& expected) noexcept {
    if (actual.shape != expected.shape) return infinity;
    const auto magnitude = [&](dump_statistic which) {
        const double figure = expected.figures[which].value_or(0);
        return is_finite(figure) && !may_be_mask(figure) ? std::abs(figure) : 0;
    };
    const double extreme = larger(magnitude(dump_statistic::largest), magnitude(dump_statistic::smallest));
    double worst = 0;
    for (const dump_statistic which : {dump_statistic::largest, dump_statistic::smallest, dump_statistic::l2norm}) {
        const auto a = actual.figures[which];
        const auto e = expected.figures[which];
        const double difference = a && e ? statistic_difference(*a, *e) : 0;
        if (!is_finite(difference)) return infinity;
        if (difference != 0) worst = larger(worst, difference / larger(extreme, std::abs(e.value_or(0))));
    }
    return worst;
}

struct relative_error {
    double error = 0;
    double one_rounding = 0;  ///< What rounding to the pair's type leaves, or to the six digits of printed statistics.
};

/// Nothing if the pair has no error to measure.
inline std::optional<relative_error> relative_error_of(const pair_result& result) noexcept {
    if (const measured_records* recorded = result.records()) {
        return relative_error{recorded_error(*recorded->records.actual, *recorded->records.expected),
                              larger(unit_roundoff(recorded->context.precision()), 1e-5)};
    }
    const measured_values* values = result.values();
    if (values == nullptr || !values->shapes_agree()) return std::nullopt;
    const double rel_l2 = beside_mask(values->statistics).rel_l2;
    const double least = larger(unit_roundoff(values->context.precision()), unit_roundoff(dtype::f64));
    if (values->statistics.nonfinite.mismatched != 0 || !is_finite(rel_l2)) return relative_error{infinity, least};
    return relative_error{rel_l2, least};
}

struct op_growth {
    std::string op{};
    double factor = 0;
    double input = 0;
    double output = 0;
    part_number rank{};
    part_number step{};

    /// A total order, so that the ranking depends neither on hashing nor on shards.
    [[nodiscard]] bool precedes(const op_growth& other) const {
        return std::tie(other.factor, step, rank, op, input, output) <
               std::tie(factor, other.step, other.rank, other.op, other.input, other.output);
    }

    /// The lists in which a summary keeps these.
    template <class Visit>
    static void for_each_list(Visit visit) {
        visit("error_growth.op", &op_growth::op);
        visit("error_growth.factor", &op_growth::factor);
        visit("error_growth.input_error", &op_growth::input);
        visit("error_growth.output_error", &op_growth::output);
        visit("error_growth.rank", &op_growth::rank);
        visit("error_growth.step", &op_growth::step);
    }
};

class error_growth {
public:
    void add(const pair_result& result) {
        const std::string_view name = result.pair.name();
        const std::optional<op_port> port = op_port_of(name);
        if (!port) return;
        // An op's backward pass takes the gradient of its output, and gives that of its input.
        const bool is_backward = result.pair.is_gradient();
        const call_key key{port->op, result.pair.occurrence, is_backward};
        const std::optional<relative_error> seen = relative_error_of(result);
        if (port->is_input != is_backward) {
            inputs_.emplace_back(key, seen ? seen->error : infinity);  // An unknown input may explain anything.
        } else if (seen && seen->error > seen->one_rounding) {
            outputs_.push_back({key, seen->error, seen->one_rounding});
        }
    }

    /// Call it while the part's entries still live.
    void end_part(const part_key& part) {
        if (!inputs_.empty() && !outputs_.empty()) rank_calls(part);
        inputs_.clear();
        outputs_.clear();
    }

    /// An op is listed once, at its worst, or one op on many ranks would fill the list.
    void offer(op_growth next) {
        const auto namesake =
            std::find_if(leaders_.begin(), leaders_.end(), [&](const op_growth& old) { return old.op == next.op; });
        if (namesake != leaders_.end()) {
            if (!next.precedes(*namesake)) return;
            leaders_.erase(namesake);
        }
        const auto place =
            std::find_if(leaders_.begin(), leaders_.end(), [&](const op_growth& old) { return next.precedes(old); });
        leaders_.insert(place, std::move(next));
        if (leaders_.size() > most_ops) leaders_.pop_back();
    }

    void describe(summary& totals) const {
        op_growth::for_each_list(
            [&](const char* name, auto member) { add_list_field(totals, name, leaders_, member); });
        std::vector<annotated_line> lines;
        lines.reserve(leaders_.size());
        for (const op_growth& each : leaders_) {
            lines.push_back({ratio_text(each.factor), each.op + place_text(each.rank, each.step) + ": error " +
                                                          rounded_text(each.input) + " in, " +
                                                          rounded_text(each.output) + " out"});
        }
        attach_lines(totals, "Where error grows most", lines);
    }

private:
    static constexpr std::size_t most_ops = 10;

    /// One execution of an op.
    struct call_key {
        std::string_view op{};
        std::size_t occurrence = 0;
        bool is_backward = false;

        friend bool operator==(const call_key&, const call_key&) = default;
    };

    struct call_hash {
        std::size_t operator()(const call_key& key) const {
            return std::hash<std::string_view>()(key.op) + key.occurrence;
        }
    };

    struct output_error {
        call_key call{};
        double error = 0;
        double rounding = 0;
    };

    void rank_calls(const part_key& part) {
        std::unordered_map<call_key, std::optional<double>, call_hash> worst_input(outputs_.size());
        for (const output_error& output : outputs_) worst_input.try_emplace(output.call);
        for (const auto& [call, input] : inputs_) {
            if (const auto found = worst_input.find(call); found != worst_input.end())
                found->second = larger(found->second.value_or(0), input);
        }
        for (const output_error& output : outputs_) {
            const std::optional<double> input = worst_input[output.call];
            if (!input || output.error <= *input) continue;
            // After exact inputs any error would be infinite growth, so an op is allowed one rounding.
            const double factor = output.error / larger(*input, output.rounding);
            if (leaders_.size() == most_ops && factor < leaders_.back().factor) continue;
            offer({concat({output.call.op, output.call.is_backward ? " (backward)" : ""}), factor, *input, output.error,
                   part.rank, part.step});
        }
    }

    std::deque<std::pair<call_key, double>> inputs_;
    std::vector<output_error> outputs_;  // Only those with more error than one rounding.
    std::vector<op_growth> leaders_;
};

}  // namespace assay::inline ASSAY_ABI::detail
