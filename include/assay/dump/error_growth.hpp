/// Ranks ops by how much the error grows from their inputs to their outputs, whether they passed or not.
#pragma once

#include <assay/dump/rows.hpp>
#include <assay/dump/summary_parts.hpp>

#include <algorithm>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class error_growth {
public:
    void begin_part(const std::vector<entry_pair>& pairs) {
        has_inputs_ = std::any_of(pairs.begin(), pairs.end(),
                                  [](const entry_pair& pair) { return pair.either().direction == direction::input; });
    }

    void add(const pair_outcome& outcome) {
        if (!has_inputs_ || (outcome.state != pair_state::measured && outcome.verdict == verdict::pass)) return;
        const dump_entry& entry = outcome.pair->either();
        if (entry.op.empty() || entry.direction == direction::unknown) return;
        call_errors& call = calls_[{entry.op, outcome.pair->occurrence}];
        const std::optional<double> seen = error_of(outcome);
        if (entry.direction == direction::input) {
            call.has_input = true;
            call.input = larger(call.input, seen.value_or(infinity));  // An unknown input may explain anything.
        } else if (seen && *seen > call.output) {
            call.output = *seen;
            call.rounding = larger(unit_roundoff(outcome.context.precision()), unit_roundoff(dtype::f64));
        }
    }

    /// Call it while the part's entries still live.
    void end_part(const part_key& part) {
        for (const auto& [key, call] : calls_) {
            // After exact inputs any error would be infinite growth, so an op is allowed one rounding.
            const double before = larger(call.input, call.rounding);
            if (!call.has_input || call.output <= before) continue;
            offer({std::string(key.first), call.output / before, call.input, call.output,
                   part.rank.value_or(unnumbered), part.step.value_or(unnumbered)});
        }
        calls_.clear();
    }

    void absorb(const saved_fields& shard) {
        std::vector<op_growth> ops;
        for_each_list([&](const char* name, auto member) { shard.read_list(name, ops, member); });
        for (op_growth& each : ops) offer(std::move(each));
    }

    void describe(summary& totals) const {
        for_each_list([&](const char* name, auto member) { add_list_field(totals, name, leaders_, member); });
        std::vector<annotated_line> lines;
        lines.reserve(leaders_.size());
        for (const op_growth& each : leaders_) {
            lines.push_back({rounded_text(each.factor) + "x", each.op + place_text(each.rank, each.step) + ": rel_l2 " +
                                                                  rounded_text(each.input) + " in, " +
                                                                  rounded_text(each.output) + " out"});
        }
        attach_lines(totals, "Where error grows most", lines);
    }

private:
    static constexpr std::size_t most_ops = 10;

    /// One execution of an op: its name and occurrence.
    using call_key = std::pair<std::string_view, std::size_t>;

    struct call_hash {
        std::size_t operator()(const call_key& key) const {
            return std::hash<std::string_view>()(key.first) + key.second;
        }
    };

    struct call_errors {
        bool has_input = false;
        double input = 0;  ///< The largest rel_l2 among its inputs.
        double output = 0;
        double rounding = 0;  ///< The unit roundoff of that output.
    };

    struct op_growth {
        std::string op{};
        double factor = 0;
        double input = 0;
        double output = 0;
        std::int64_t rank = unnumbered;
        std::int64_t step = unnumbered;

        /// A total order, so that the ranking depends neither on hashing nor on shards.
        [[nodiscard]] bool precedes(const op_growth& other) const {
            return std::tie(other.factor, step, rank, op, input, output) <
                   std::tie(factor, other.step, other.rank, other.op, other.input, other.output);
        }
    };

    template <class Visit>
    static void for_each_list(Visit visit) {
        visit("error_growth.op", &op_growth::op);
        visit("error_growth.factor", &op_growth::factor);
        visit("error_growth.input_rel_l2", &op_growth::input);
        visit("error_growth.output_rel_l2", &op_growth::output);
        visit("error_growth.rank", &op_growth::rank);
        visit("error_growth.step", &op_growth::step);
    }

    static std::optional<double> error_of(const pair_outcome& outcome) noexcept {
        if (outcome.state != pair_state::measured) return std::nullopt;
        const double rel_l2 = telling_part(outcome.statistics).rel_l2;
        return outcome.statistics.nonfinite.mismatched == 0 && is_finite(rel_l2) ? rel_l2 : infinity;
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

    bool has_inputs_ = false;
    std::unordered_map<call_key, call_errors, call_hash> calls_;
    std::vector<op_growth> leaders_;
};

}  // namespace assay::inline ASSAY_ABI::detail
