/// Rebuilds a whole run's findings from the reports of its shards. Opt-in: link assay::json.
#pragma once

#include <assay/dump/detail/merge/saved_fields.hpp>
#include <assay/dump/detail/report/conclusion.hpp>
#include <assay/io/report_reader.hpp>

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// What dump_plan recorded in a report's settings.
inline run_facts saved_run_facts(const std::vector<field>& settings) {
    const auto text = [&](std::string_view name) { return to_string(find_field(settings, name)); };
    const auto number = [&](std::string_view name) { return find_field(settings, name).number().value_or(0); };
    const auto count = [&](std::string_view name) { return parse_integer<std::size_t>(text(name)).value_or(0); };
    return {.allow_missing = find_field(settings, "allow_missing") == value(true),
            .min_paired = number("min_paired"),
            .same_path = find_field(settings, "same_path").known() ? text("expected") : "",
            .not_found = text("not_found"),
            .actual_parts = text("actual_parts"),
            .expected_parts = text("expected_parts"),
            .shared_parts = count("shared_parts"),
            .rank_count = count("rank_count"),
            .pairs_by_value = text("pair") == "value",
            .advice = text("advice")};
}

class shard_merger {
public:
    shard_merger(const report_header& header, writer_ref writer) : header_(header), writer_(writer) {
        found_.pairing.by_value = saved_run_facts(header.settings).pairs_by_value;
    }

    /// Takes the shards in order.
    void append(report_reader& reader, const std::string& file) {
        summary seen;
        summary closing;
        bool has_first_divergence = false;
        while (std::optional<row> next = reader.next()) {
            seen.count(next->verdict);
            // A shard's closing row is about its own share only.
            if (next->name == closing_row_name && !next->cell(order_).known()) {
                closing.count(next->verdict);
                continue;
            }
            if (next->verdict == verdict::fail) has_first_divergence |= found_.failures.add(place_of(*next));
            if (next->verdict == verdict::error) {
                const failure_place place = place_of(*next);
                found_.failures.add_error({place.step, place.rank}, place.order, place.name);
            }
            if (next->cell(cause_).known() && ++diverged_ > most_pictured_rows) next->attachments.clear();
            writer_.write(*next);
        }
        const summary shard = reader.finish();
        check_rows(seen, shard, file);
        const saved_fields saved(shard.fields, file);
        if (has_first_divergence) {
            found_.first_row = found_.totals.total() + saved.count("first_divergence_row");
            found_.totals.highlight = shard.highlight;
        }
        found_.totals.passed += shard.passed;
        found_.totals.failed += shard.failed - closing.failed;
        found_.totals.skipped += shard.skipped;
        found_.totals.errors += shard.errors - closing.errors;
        add_fields(saved);
    }

    summary finish() {
        if (has_other_rows_ && !only_failed_file_.empty()) {
            found_.totals.warnings.push_back("passed rows are missing: " + only_failed_file_ +
                                             " holds only its failures");
        }
        return conclude(found_, saved_run_facts(header_.settings), false, writer_);
    }

private:
    [[nodiscard]] std::size_t column_of(std::string_view name) const {
        return header_.find_column(name).value_or(header_.columns.size());
    }

    [[nodiscard]] failure_place place_of(const row& failed) const {
        const auto number = [&](std::size_t column) {
            const auto* held = failed.cell(column).get_if<std::int64_t>();
            return held != nullptr ? part_number(*held) : std::nullopt;
        };
        return {!failed.cell(cause_).known(), number(step_), number(order_).value_or(0), number(rank_), failed.name};
    }

    void add_fields(const saved_fields& saved) {
        add_pairing(saved);
        std::vector<op_growth> ops;
        op_growth::for_each_list([&](const char* name, auto member) { saved.read_list(name, ops, member); });
        for (op_growth& each : ops) found_.growth.offer(std::move(each));
        found_.compared += saved.count("compared");
        if (saved.has("estimated")) found_.estimated += saved.count("estimated");
        for (std::size_t i = 0; i < doubt_kinds.size(); ++i) {
            const doubt_kind& kind = doubt_kinds[i];
            if (!saved.has(kind.first_field)) continue;
            found_.doubts.add(static_cast<doubt>(i), saved.text(kind.first_field),
                              kind.count_field.empty() ? 1 : saved.count(kind.count_field));
        }
        for (const std::string& text : saved.texts(dump_warnings::field_name)) found_.warnings.add(text);
        found_.add_limit(parse_real(saved.text("loosest_limit")).value_or(0), saved.text("loosest_limit_name"));
        found_.vector_path = saved.text("vector_path");

        // The whole run has missed only the patterns that every shard has.
        const std::vector<std::string> missed = saved.texts("unmatched_patterns");
        if (std::exchange(is_first_shard_, false)) found_.unmatched_patterns = missed;
        const std::set<std::string> here(missed.begin(), missed.end());
        std::erase_if(found_.unmatched_patterns, [&](const std::string& each) { return !here.contains(each); });
    }

    void add_pairing(const saved_fields& saved) {
        pairing_tally& pairing = found_.pairing;
        pairing.paired += saved.count("paired");
        pairing.across_sites += saved.count("paired_across_sites");
        pairing.left_out += saved.count("left_out");
        if (saved.has("optional_unpaired")) pairing.optional_unpaired += saved.count("optional_unpaired");
        if (saved.has("not_compared")) pairing.not_compared += saved.count("not_compared");
        if (saved.has("other_files")) pairing.other_files += saved.count("other_files");
        for (unpaired_tally& side : pairing.sides) {
            side.count += saved.count(side.field_name());
            for (const std::string& name : saved.texts(side.field_name() + ".names")) side.remember(name);
        }
    }

    /// A shard holds all its rows, or just its failures.
    void check_rows(const summary& seen, const summary& totals, const std::string& file) {
        const bool only_failed = seen.passed + seen.skipped == 0;
        if (seen.failed != totals.failed || seen.errors != totals.errors ||
            (!only_failed && seen.total() != totals.total())) {
            throw error({file},
                        "the rows (" + to_string(seen) + ") do not match the summary (" + to_string(totals) + ")");
        }
        has_other_rows_ |= !only_failed;
        if (seen.total() != totals.total()) only_failed_file_ = file;
    }

    const report_header& header_;
    writer_ref writer_;
    std::size_t rank_ = column_of("rank");
    std::size_t step_ = column_of("step");
    std::size_t order_ = column_of("order");
    std::size_t cause_ = column_of("cause");
    dump_findings found_;
    std::size_t diverged_ = 0;
    bool is_first_shard_ = true;
    bool has_other_rows_ = false;
    std::string only_failed_file_;
};

}  // namespace assay::inline ASSAY_ABI::detail
