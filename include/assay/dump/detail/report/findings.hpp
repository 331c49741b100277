/// What a comparison's summary says, gathered from pairs or from the summaries of shards with the same result.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/dump/detail/report/error_growth.hpp>
#include <assay/dump/detail/report/first_failures.hpp>
#include <assay/dump/detail/report/pairing_tally.hpp>
#include <assay/dump/detail/report/unmatched.hpp>

#include <optional>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Only a report's first few diverged rows carry heat maps, however many ranks fail. A shard's first few include all
/// of the whole run's that it has, so trimming again as they merge gives the whole run's.
class picture_allowance {
public:
    static constexpr std::size_t rows = 4;

    explicit picture_allowance(const report_header& header) : cause_(header.find_column("cause")) {}

    void trim(row& next) {
        if (cause_ && next.cell(*cause_).known() && ++diverged_ > rows) next.attachments.clear();
    }

private:
    std::optional<std::size_t> cause_;
    std::size_t diverged_ = 0;
};

inline failure_place place_of_failure(const part_key& part, const pair_outcome& outcome) {
    return {!outcome.was_compared(), part.step, static_cast<std::int64_t>(outcome.order), part.rank,
            outcome.pair->either().name};
}

class dump_findings {
public:
    /// It knows the run by its header alone, as a merge must.
    explicit dump_findings(report_header header) : header_(std::move(header)) {}

    void leave_out(std::size_t pairs) noexcept { pairing_.leave_out(pairs); }
    unmatched_patterns& unmatched() noexcept { return unmatched_; }

    /// Takes the rows in the report's order.
    void add(const row& written, const part_key& part, const pair_outcome& outcome) {
        pairing_.add(*outcome.pair);
        growth_.add(outcome);
        compared_ += outcome.was_compared() ? 1U : 0U;
        const tensor_statistics& measured = outcome.statistics;
        if (measured.count != 0 && measured.expected_zeros == measured.size && zero_references_++ == 0)
            first_zero_reference_ = written.name;
        if (outcome.state == pair_state::recorded && lone_statistic_.empty()) {
            if (const auto lone = one_sided_statistic(outcome.records))
                lone_statistic_ = concat({*lone, " of ", written.name});
        }
        if (written.verdict == verdict::fail && failures_.add(place_of_failure(part, outcome))) {
            first_row_ = totals_.total();
            totals_.highlight = {"First divergence", detailed_row(written, outcome)};
        }
        totals_.count(written.verdict);
    }

    void add_unlisted_file() noexcept { totals_.count(verdict::error); }
    void end_part(const part_key& part) { growth_.end_part(part); }

    [[nodiscard]] bool would_lead(const part_key& part, const pair_outcome& outcome) const {
        return failures_.would_lead(place_of_failure(part, outcome));
    }

    /// Takes a shard's rows but the closing one, before its summary.
    void absorb(const row& saved) {
        if (saved.verdict != verdict::fail) return;
        const auto number = [&](std::size_t column) {
            const auto* held = saved.cell(column).get_if<std::int64_t>();
            return held != nullptr ? part_number(*held) : std::nullopt;
        };
        shard_leads_ |= failures_.add(
            {!saved.cell(cause_).known(), number(step_), number(order_).value_or(0), number(rank_), saved.name});
    }

    /// Takes the next shard's summary, whose counts leave out its closing row.
    void absorb(const summary& shard, const std::string& file) {
        const saved_fields saved(shard.fields, file);
        pairing_.absorb(saved);
        growth_.absorb(saved);
        unmatched_.absorb(saved);
        compared_ += saved.count("compared");
        if (zero_references_ == 0) first_zero_reference_ = saved.text("first_zero_reference");
        zero_references_ += saved.count("zero_references");
        if (lone_statistic_.empty()) lone_statistic_ = saved.text("first_lone_statistic");
        vector_path_ = saved.text("vector_path");
        if (std::exchange(shard_leads_, false)) {
            first_row_ = totals_.total() + saved.count("first_divergence_row");
            totals_.highlight = shard.highlight;
        }
        totals_.passed += shard.passed;
        totals_.failed += shard.failed;
        totals_.skipped += shard.skipped;
        totals_.errors += shard.errors;
    }

    /// A last row may speak of the run as a whole. A shard's is about its share only, so a merge drops it.
    [[nodiscard]] bool is_closing(const row& written) const {
        return written.name == closing_name && !written.cell(order_).known();
    }

    /// Writes the closing row, if one is due, and returns the summary.
    [[nodiscard]] summary conclude(writer_ref writer) const {
        summary totals = totals_;
        if (const std::optional<row> last = closing_row()) {
            writer.write(*last);
            totals.count(last->verdict);
        }
        const auto& first = totals.highlight;
        totals.fields = {{"first_divergence", first ? value(first->row.name) : value()},
                         {"first_divergence_row", first ? value(first_row_) : value()},
                         {"compared", compared_}};
        const bool poorly_paired = pairing_.share() < min_paired() || pairing_.paired() == 0;
        pairing_.describe(totals, poorly_paired);
        failures_.describe(totals, setting("rank_count").number() > 1 && !poorly_paired);
        growth_.describe(totals);
        add_doubts(totals);
        unmatched_.describe(totals, header_.shard.has_value());
        totals.fields.push_back({"vector_path", vector_path_});
        return totals;
    }

private:
    static constexpr std::string_view closing_name = "(all)";

    [[nodiscard]] std::size_t place_of(std::string_view column) const {
        return header_.find_column(column).value_or(header_.columns.size());
    }
    [[nodiscard]] value setting(std::string_view name) const { return find_field(header_.settings, name); }
    [[nodiscard]] double min_paired() const { return setting("min_paired").number().value_or(0); }

    [[nodiscard]] std::optional<row> closing_row() const {
        if (header_.shard && totals_.total() == 0) return std::nullopt;
        if (compared_ == 0 && totals_.errors == 0)
            return row{std::string(closing_name), verdict::error, "nothing was compared: " + why_nothing()};
        // Otherwise the tensors without a partner have failed the run already.
        if (setting("allow_missing") != value(true) || pairing_.share() >= min_paired()) return std::nullopt;
        return row{std::string(closing_name), verdict::fail,
                   "only " + percent_text(pairing_.share()) + " of the tensors paired, under the minimum of " +
                       percent_text(min_paired())};
    }

    [[nodiscard]] std::string why_nothing() const {
        if (totals_.total() == 0)
            return pairing_.left_out() != 0 ? "every tensor was left out by name" : "neither side holds a tensor";
        if (setting("shared_parts").number() == 0) {
            return "no rank and step is on both sides: ACTUAL has " + to_string(setting("actual_parts")) +
                   "; EXPECTED has " + to_string(setting("expected_parts"));
        }
        return pairing_.paired() == 0 ? "no name is on both sides" : "no tensor of numbers is on both sides";
    }

    void add_doubts(summary& totals) const {
        totals.fields.push_back({"zero_references", zero_references_});
        if (zero_references_ != 0) {
            totals.fields.push_back({"first_zero_reference", first_zero_reference_});
            totals.warnings.push_back("the reference is all zeros in " + counted(zero_references_, "tensor") +
                                      ", first in " + first_zero_reference_);
        }
        if (!lone_statistic_.empty()) {
            totals.fields.push_back({"first_lone_statistic", lone_statistic_});
            totals.warnings.push_back("statistics that only one side has are not compared, first the " +
                                      lone_statistic_);
        }
        if (setting("same_path").known())
            totals.warnings.push_back("both sides are the same path, " + to_string(setting("expected")));
        if (setting("not_found").known())
            totals.warnings.push_back("neither side has " + to_string(setting("not_found")));
    }

    report_header header_;
    std::size_t rank_ = place_of("rank");
    std::size_t step_ = place_of("step");
    std::size_t order_ = place_of("order");
    std::size_t cause_ = place_of("cause");
    summary totals_;
    bool shard_leads_ = false;
    std::size_t first_row_ = 0;
    std::size_t compared_ = 0;
    std::size_t zero_references_ = 0;
    std::string first_zero_reference_;
    std::string lone_statistic_;
    std::string vector_path_{name_of(best_instruction_set())};
    pairing_tally pairing_;
    first_failures failures_;
    error_growth growth_;
    unmatched_patterns unmatched_;
};

}  // namespace assay::inline ASSAY_ABI::detail
