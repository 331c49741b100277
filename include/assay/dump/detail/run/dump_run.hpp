/// Takes a comparison from its paths to its report, one rank and step at a time.
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/report/conclusion.hpp>
#include <assay/dump/detail/report/control_watch.hpp>
#include <assay/dump/detail/report/rows.hpp>
#include <assay/dump/detail/run/part_run.hpp>
#include <assay/dump/detail/run/plan.hpp>
#include <assay/tensor/detail/measure/kernel_table.hpp>

#include <filesystem>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class dump_run {
public:
    dump_run(std::vector<dump_side> sides, writer_ref writer, const dump_options& options)
        : sides_(std::move(sides)),
          writer_(writer),
          options_(options),
          plan_(sides_, options),
          table_(options, plan_.has_statistics(), plan_.has_origins()) {
        for (const watched_pattern& each : options.names.watched) unmatched_.push_back(&each);
    }

    summary run() {
        writer_.begin(
            {.job = "compare", .columns = table_.columns(), .settings = plan_.settings(), .shard = options_.shard});
        for (const auto& [key, parts] : plan_.parts()) {
            const std::vector<dump_listing> listings = list(parts);
            const bool order_is_guess = listings[actual_run].order_is_guess && listings[expected_run].order_is_guess;
            const std::vector<std::string>& used = listings[expected_run].used_files;
            while_reading(used.empty() ? path_text(sides_[expected_run].path) : used.front(),
                          [&] { compare_pairs(key, pair_up(key, listings), order_is_guess); });
            found_.growth.end_part(key);
            ++parts_done_;
        }
        for (const watched_pattern* each : unmatched_) found_.unmatched_patterns.push_back(each->description);
        found_.vector_path = best_kernels().name;
        return conclude(found_, plan_.facts(), options_.shard.has_value(), writer_);
    }

private:
    [[nodiscard]] dump_listing list_run(std::size_t run, const std::vector<dump_part>& parts) const {
        dump_listing all;
        std::size_t ordered_apart = 0;
        for (const dump_part& part : parts) {
            try {
                dump_listing more = while_reading(path_text(sides_[run].path), part.list);
                ordered_apart += !more.entries.empty() && !more.entries.front().optional ? 1U : 0U;
                append(all, std::move(more));
            } catch (const error& problem) {
                all.problems.push_back({problem});
            }
        }
        all.order_is_guess = all.order_is_guess || ordered_apart > 1;
        return all;
    }

    /// A listing for each run.
    [[nodiscard]] std::vector<dump_listing> list(const dump_plan::parts_by_run& parts) const {
        std::vector<dump_listing> listings;
        parallel_in_order(
            parts.size(), options_.threads, [&](std::size_t run) { return list_run(run, parts[run]); },
            [&](std::size_t, dump_listing listed) { listings.push_back(std::move(listed)); });
        name_lone_tensors(listings);
        return listings;
    }

    /// Files of one bare tensor pair whatever they are called. Against anything else they go by their names.
    void name_lone_tensors(std::vector<dump_listing>& listings) const {
        const auto is_lone = [&](std::size_t run) {
            const std::vector<dump_entry>& entries = listings[run].entries;
            return entries.size() == 1 &&
                   (entries[0].name.empty() || (!entries[0].read && entries[0].file == path_text(sides_[run].path)));
        };
        const bool expected_is_lone = is_lone(expected_run);
        for (std::size_t run = 0; run < listings.size(); ++run) {
            if (is_lone(run))
                listings[run].entries[0].name = path_text(sides_[expected_is_lone ? expected_run : run].path.stem());
        }
    }

    std::vector<entry_pair> pair_up(const part_key& key, const std::vector<dump_listing>& listings) {
        const std::vector<dump_entry>& actual = listings[actual_run].entries;
        const std::vector<dump_entry>& expected = listings[expected_run].entries;
        std::vector<entry_pair> pairs = pairs_of(
            actual, expected,
            options_.pairing ? options_.pairing(actual, expected) : match_names(actual, expected, options_.names));
        if (listings[expected_run].order_is_guess && !listings[actual_run].order_is_guess)
            put_in_order_of_actual(pairs);
        found_.pairing.other_files += listings[actual_run].other_files + listings[expected_run].other_files;
        found_.warnings.add(listings[actual_run].warnings, listings[expected_run].warnings);
        if (listings.size() > first_other_run) add_other_runs(pairs, listings);
        for (const std::string& used : listings[actual_run].used_files) {
            if (used.ends_with(".pt")) found_.doubts.add(doubt::unread_values, used);
        }
        drop_matched_patterns(pairs);
        found_.pairing.left_out += drop_unselected(pairs, options_.names);
        report_unreadable(key, listings[actual_run], &entry_pair::actual, pairs);
        report_unreadable(key, listings[expected_run], &entry_pair::expected, pairs);
        for (std::size_t run = first_other_run; run < listings.size(); ++run)
            report_unreadable(key, listings[run], nullptr, pairs);
        return pairs;
    }

    /// A further run may use the names of EXPECTED or those of ACTUAL, whichever pair more of its tensors.
    void add_other_runs(std::vector<entry_pair>& pairs, const std::vector<dump_listing>& listings) {
        const std::vector<dump_entry>& expected = listings[expected_run].entries;
        const std::size_t count = listings.size() - first_other_run;
        others_.assign(expected.size() * count, nullptr);
        for (std::size_t other = 0; other < count; ++other) {
            const std::vector<dump_entry>& entries = listings[first_other_run + other].entries;
            std::vector<entry_match> matches =
                match_names(entries, expected, {.ignore_op_numbers = options_.names.ignore_op_numbers});
            if (matches.size() < expected.size() && options_.names.rename) {
                std::vector<entry_match> renamed = match_names(entries, expected, options_.names);
                if (renamed.size() > matches.size()) matches.swap(renamed);
            }
            for (const entry_match& match : matches) others_[match.expected * count + other] = &entries[match.actual];
        }
        for (entry_pair& pair : pairs) {
            if (pair.is_whole())
                pair.others = std::span(others_).subspan(
                    static_cast<std::size_t>(pair.expected - expected.data()) * count, count);
        }
    }

    void drop_matched_patterns(const std::vector<entry_pair>& pairs) {
        for (auto pair = pairs.begin(); pair != pairs.end() && !unmatched_.empty(); ++pair) {
            const std::string name = name_in_expected(*pair, options_.names);
            std::erase_if(unmatched_, [&](const watched_pattern* each) {
                return each->in_actual ? pair->actual != nullptr && each->matches(pair->actual->name)
                                       : each->matches(name);
            });
        }
    }

    /// Writes a row for each file that could not be listed, in place of rows for the tensors that it may have held.
    void report_unreadable(const part_key& key, const dump_listing& listing, const dump_entry* entry_pair::*side,
                           std::vector<entry_pair>& pairs) {
        for (const dump_problem& problem : listing.problems) {
            writer_.write(
                {row_name(problem.cause.where()), verdict::error, problem.cause.what(), {key.rank, key.step}});
            found_.totals.count(verdict::error);
        }
        if (side != nullptr) drop_explained(pairs, side, listing.problems, options_.names);
    }

    /// "statistic.csv:12"
    static std::string row_name(const location& where) {
        const std::string_view name = dump_file_name(where.file);
        return concat({name.empty() ? "(dump)" : name, where.line == 0 ? "" : ":" + std::to_string(where.line)});
    }

    static bool passed_by_inheritance(const pair_result& result) noexcept {
        const measured_values* values = result.values();
        const ruling& ruled = result.judged.ruling;
        if (values == nullptr || result.judged.verdict != verdict::pass || !ruled.is_by_noise || ruled.measured_noise ||
            values->context.update_step)
            return false;
        const double own = budget_of(values->context.precision(), values->statistics.count).rel_l2;
        return ruled.noise > own && beside_mask(values->statistics).rel_l2 > own;
    }

    void compare_pairs(const part_key& key, const std::vector<entry_pair>& pairs, bool order_is_guess) {
        bool part_has_diverged = false;
        control_watch controls(options_);
        const auto deserves_pictures = [&](const pair_result& result) {
            const bool first_of_part = !std::exchange(part_has_diverged, true);
            return ++diagnosed_ <= most_pictured_rows ||
                   (first_of_part && found_.failures.would_lead(place_of_failure(key, result)));
        };
        const auto write_row = [&](const pair_result& result) {
            table_.fill(row_, key, result);
            found_.add(row_, key, result);
            controls.add(result, found_.doubts);
            if (order_is_guess && result.diverged()) found_.doubts.add(doubt::unknown_order, row_.name);
            if (order_is_guess && passed_by_inheritance(result)) found_.doubts.add(doubt::limit_by_guess, row_.name);
            if (result.diverged() && ++diverged_rows_ > most_pictured_rows) row_.attachments.clear();
            writer_.write(row_);
        };
        const auto report_progress = [&](double share) {
            constexpr std::size_t steps = 1000;
            if (options_.progress)
                options_.progress(parts_done_ * steps + static_cast<std::size_t>(share * steps),
                                  plan_.parts().size() * steps);
        };
        part_run(pairs, options_, {deserves_pictures, write_row, report_progress}, !order_is_guess).run();
        controls.end_part(found_.doubts);
    }

    std::vector<dump_side> sides_;
    writer_ref writer_;
    const dump_options& options_;
    dump_plan plan_;
    compare_table table_;
    dump_findings found_;
    std::vector<const watched_pattern*> unmatched_;
    std::vector<const dump_entry*> others_;  // What the pairs of the current part point into.
    std::size_t parts_done_ = 0;
    std::size_t diagnosed_ = 0;
    std::size_t diverged_rows_ = 0;
    row row_;
};

}  // namespace assay::inline ASSAY_ABI::detail
