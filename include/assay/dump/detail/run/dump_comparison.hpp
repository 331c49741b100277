/// Takes a comparison from its paths to its report, one rank and step at a time.
#pragma once

#include <assay/dump/detail/layouts/original_forms.hpp>
#include <assay/dump/detail/lineup/lineup_stage.hpp>
#include <assay/dump/detail/pairing/pair_table.hpp>
#include <assay/dump/detail/pairing/value_pairing.hpp>
#include <assay/dump/detail/report/conclusion.hpp>
#include <assay/dump/detail/report/control_watch.hpp>
#include <assay/dump/detail/report/rows.hpp>
#include <assay/dump/detail/run/packed_part.hpp>
#include <assay/dump/detail/run/part_run.hpp>
#include <assay/dump/detail/run/plan.hpp>
#include <assay/dump/detail/run/run_reading.hpp>
#include <assay/tensor/detail/measure/kernel_table.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class dump_comparison {
public:
    dump_comparison(std::vector<dump_run> sides, writer_ref writer, const dump_options& options)
        : sides_(std::move(sides)),
          writer_(writer),
          options_(options),
          plan_(sides_, options),
          threads_(affordable_threads(options.threads, files_per_thread())),
          table_(options, plan_.contents_of_any()) {
        if (plan_.contents_of_any().has_fingerprints) require_fit_for_fingerprints(options);
        for (const watched_pattern& each : options.names.watched) unmatched_.push_back(&each);
        found_.pairing.by_value = options.pair_by_value;
    }

    summary run() {
        writer_.begin(table_.header(plan_.settings()));
        for (const auto& [key, parts] : plan_.parts()) {
            if (!compare_packed(key, parts)) compare_listed(key, parts);
            ++parts_done_;
        }
        for (const watched_pattern* each : unmatched_) found_.unmatched_patterns.push_back(each->description);
        if (!options_.save_pairs.empty())
            saved_pairs_.save(path_for_shard(options_.save_pairs, options_.shard.value_or(shard{})));
        found_.vector_path = best_kernels().name;
        return conclude(found_, plan_.facts(), options_.shard.has_value(), writer_);
    }

private:
    /// A thread opens a file of each run at once, or of each rank if they are joined.
    [[nodiscard]] std::size_t files_per_thread() const {
        std::size_t files = sides_.size();
        for (const auto& [key, runs] : plan_.parts()) {
            std::size_t parts = 0;
            for (const std::vector<dump_part>& run : runs) parts += larger<std::size_t>(run.size(), 1);
            if (lines_up(options_)) files = larger(files, parts);
        }
        return files;
    }

    /// False unless both runs have only whole statistics of this rank and step, and they pair by name.
    bool compare_packed(const part_key& key, const dump_plan::parts_by_run& parts) {
        const auto is_statistics = [](const std::vector<dump_part>& run) {
            return run.size() == 1 && run[0].has_statistics;
        };
        if (!plan_.are_mindspore_dumps() || parts.size() != 2 ||
            !std::all_of(parts.begin(), parts.end(), is_statistics) || lines_up(options_) || options_.pair_by_value ||
            options_.pairing)
            return false;
        const auto file_of = [&](std::size_t run) {
            const std::vector<std::string>& folders = parts[run][0].claims;
            return folders.empty() ? path_text(sides_[run].path) : path_in(folders[0], statistic_file_name);
        };
        std::array<std::optional<packed_records>, 2> read;
        parallel_in_order(
            2, threads_,
            [&](std::size_t run) {
                return while_reading(file_of(run), [&] { return read_packed(parts[run][0], file_of(run)); });
            },
            [&](std::size_t run, std::optional<packed_records> records) { read[run] = std::move(records); });
        if (!read[actual_run] || !read[expected_run]) return false;
        while_reading(file_of(expected_run), [&] {
            packed_part packed(std::move(*read[actual_run]), std::move(*read[expected_run]), options_.names);
            if (options_.names.select || !unmatched_.empty())
                packed.keep_if([&](const entry_pair& pair) { return select(pair); });
            compare_pairs(key, packed.size(), false, [&](part_run& run) {
                run.compare_records(packed.batch_count(), [&](std::size_t index) { return packed.batch_at(index); });
            });
        });
        return true;
    }

    void compare_listed(const part_key& key, const dump_plan::parts_by_run& parts) {
        std::vector<run_pieces> pieces(parts.size());
        const std::vector<dump_listing> listings = list(parts, pieces);
        const std::vector<std::string>& used = listings[expected_run].used_files;
        while_reading(used.empty() ? path_text(sides_[expected_run].path) : used.front(),
                      [&] { compare_part(key, listings, std::move(pieces)); });
    }

    /// Each tensor once, however many ranks have a piece of it.
    [[nodiscard]] dump_listing list_ranks(std::size_t run, const std::vector<dump_part>& parts,
                                          run_pieces& pieces) const {
        std::map<std::int64_t, std::vector<dump_part>> by_rank;
        std::vector<dump_part> of_no_rank;
        for (const dump_part& part : parts) (part.rank ? by_rank[*part.rank] : of_no_rank).push_back(part);
        dump_listing all;
        for (const auto& [rank, own] : by_rank) pieces.add(rank, list_run(sides_[run], own), all);
        append(all, list_run(sides_[run], of_no_rank));
        return all;
    }

    /// A listing for each run.
    [[nodiscard]] std::vector<dump_listing> list(const dump_plan::parts_by_run& parts,
                                                 std::vector<run_pieces>& pieces) const {
        std::vector<dump_listing> listings;
        parallel_in_order(
            parts.size(), threads_,
            [&](std::size_t run) {
                return options_.join ? list_ranks(run, parts[run], pieces[run]) : list_run(sides_[run], parts[run]);
            },
            [&](std::size_t, dump_listing listed) { listings.push_back(std::move(listed)); });
        name_lone_tensors(listings);
        use_original_forms(listings);
        return listings;
    }

    /// Files of one bare tensor pair whatever they are called. Against anything else they go by their names.
    void name_lone_tensors(std::vector<dump_listing>& listings) const {
        const auto is_lone = [&](std::size_t run) { return is_lone_tensor(sides_[run], listings[run]); };
        const bool expected_is_lone = is_lone(expected_run);
        for (std::size_t run = 0; run < listings.size(); ++run) {
            if (is_lone(run))
                listings[run].entries[0].name = path_text(sides_[expected_is_lone ? expected_run : run].path.stem());
        }
    }

    void compare_part(const part_key& key, const std::vector<dump_listing>& listings, std::vector<run_pieces> pieces) {
        const bool order_is_guess = listings[actual_run].order_is_guess && listings[expected_run].order_is_guess;
        lineup_stage lineup(listings, std::move(pieces), options_);
        std::optional<value_pairing> by_value;
        if (options_.pair_by_value) by_value.emplace(listings[actual_run], listings[expected_run], options_, threads_);
        std::vector<entry_pair> pairs = by_value ? by_value->guessed_pairs() : pair_by_name(listings);
        if (listings.size() > first_other_run) add_other_runs(pairs, listings);
        if (by_value) {
            lineup.apply(pairs, threads_);
            try_out(pairs, *by_value, order_is_guess);
            pairs = by_value->settle(pairs);
            if (!options_.save_pairs.empty())
                saved_pairs_.add(listings[actual_run].entries, listings[expected_run].entries,
                                 by_value->proved_matches());
        }
        account_for_listings(key, listings, pairs);
        if (!by_value && lines_up(options_)) lineup.apply(pairs, threads_);
        compare_pairs(key, pairs.size(), order_is_guess, [&](part_run& run) { run.compare(pairs); });
    }

    /// Compares guessed pairs just as the report will, and writes nothing.
    void try_out(const std::vector<entry_pair>& pairs, value_pairing& by_value, bool order_is_guess) const {
        const auto no_pictures = [](const pair_result&) { return false; };
        const auto take_result = [&](const pair_result& result) { by_value.add_trial(result); };
        const auto stay_responsive = [&](double) { report_progress(0); };
        part_run(pairs.size(), options_, threads_, {no_pictures, take_result, stay_responsive}, !order_is_guess)
            .compare(pairs);
    }

    void report_progress(double share_of_part) const {
        constexpr std::size_t steps = 1000;
        if (options_.progress)
            options_.progress(parts_done_ * steps + static_cast<std::size_t>(share_of_part * steps),
                              plan_.parts().size() * steps);
    }

    [[nodiscard]] std::vector<entry_pair> pair_by_name(const std::vector<dump_listing>& listings) const {
        const std::vector<dump_entry>& actual = listings[actual_run].entries;
        const std::vector<dump_entry>& expected = listings[expected_run].entries;
        std::vector<entry_pair> pairs = pairs_of(
            actual, expected,
            options_.pairing ? options_.pairing(actual, expected) : match_names(actual, expected, options_.names));
        if (listings[expected_run].order_is_guess && !listings[actual_run].order_is_guess)
            put_in_order_of_actual(pairs);
        return pairs;
    }

    /// Reports what the listings hold beside their tensors, and drops the pairs that are not to be compared.
    void account_for_listings(const part_key& key, const std::vector<dump_listing>& listings,
                              std::vector<entry_pair>& pairs) {
        found_.pairing.other_files += listings[actual_run].other_files + listings[expected_run].other_files;
        found_.warnings.add(listings[actual_run].warnings, listings[expected_run].warnings);
        for (const std::string& used : listings[actual_run].used_files) {
            if (used.ends_with(".pt")) found_.doubts.add(doubt::unread_values, used);
        }
        std::erase_if(pairs, [&](const entry_pair& pair) { return !select(pair); });
        report_unreadable(key, listings[actual_run], &entry_pair::actual, pairs);
        report_unreadable(key, listings[expected_run], &entry_pair::expected, pairs);
        for (std::size_t run = first_other_run; run < listings.size(); ++run)
            report_unreadable(key, listings[run], nullptr, pairs);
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
            if (matches.size() < expected.size() && options_.pair_by_value) {
                std::vector<entry_match> through_actual = match_through_actual(entries, listings, pairs);
                if (through_actual.size() > matches.size()) matches.swap(through_actual);
            }
            for (const entry_match& match : matches) others_[match.expected * count + other] = &entries[match.actual];
        }
        for (entry_pair& pair : pairs) {
            if (pair.is_whole())
                pair.others = std::span(others_).subspan(
                    static_cast<std::size_t>(pair.expected - expected.data()) * count, count);
        }
    }

    /// Matches the `entries` with ACTUAL's by name, and so with the partners of those.
    static std::vector<entry_match> match_through_actual(const std::vector<dump_entry>& entries,
                                                         const std::vector<dump_listing>& listings,
                                                         const std::vector<entry_pair>& pairs) {
        const std::vector<dump_entry>& actual = listings[actual_run].entries;
        std::vector<std::optional<std::size_t>> namesakes(actual.size());
        for (const entry_match& match : match_names(entries, actual, {})) namesakes[match.expected] = match.actual;
        std::vector<entry_match> matches;
        for (const entry_pair& pair : pairs) {
            if (const std::optional<std::size_t> own = namesakes[static_cast<std::size_t>(pair.actual - actual.data())])
                matches.push_back(
                    {*own, static_cast<std::size_t>(pair.expected - listings[expected_run].entries.data())});
        }
        return matches;
    }

    /// False for a pair that the user has left out. Selecting pairs, not tensors, cannot part a tensor from its
    /// partner.
    bool select(const entry_pair& pair) {
        if (!options_.names.select && unmatched_.empty()) return true;
        const std::string name = name_in_expected(pair, options_.names);
        std::erase_if(unmatched_, [&](const watched_pattern* each) {
            return each->in_actual ? pair.actual != nullptr && each->matches(pair.actual->name) : each->matches(name);
        });
        const bool is_selected = !options_.names.select || options_.names.select(name);
        found_.pairing.left_out += is_selected ? 0U : 1U;
        return is_selected;
    }

    /// Writes a row for each file that could not be listed, in place of rows for the tensors that it may have held.
    void report_unreadable(const part_key& key, const dump_listing& listing, const dump_entry* entry_pair::*side,
                           std::vector<entry_pair>& pairs) {
        for (const dump_problem& problem : listing.problems) {
            const row made{
                problem_row_name(problem.cause.where()), verdict::error, problem.cause.what(), {key.rank, key.step}};
            writer_.write(made);
            found_.add_unreadable(made, key);
        }
        if (side != nullptr) drop_explained(pairs, side, listing.problems, options_.names);
    }

    static bool passed_by_inheritance(const pair_result& result) noexcept {
        const measured_values* values = result.values();
        const ruling& ruled = result.judged.ruling;
        if (values == nullptr || result.judged.verdict != verdict::pass || !ruled.is_by_noise || ruled.measured_noise ||
            values->context.update_rounding)
            return false;
        const double own = budget_of(values->context.precision(), values->statistics.count).rel_l2;
        return ruled.noise > own && beside_mask(values->statistics).rel_l2 > own;
    }

    void compare_pairs(const part_key& key, std::size_t count, bool order_is_guess,
                       function_ref<void(part_run&)> add_pairs) {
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
        const auto progress = [&](double share) { report_progress(share); };
        part_run run(count, options_, threads_, {deserves_pictures, write_row, progress, plan_.facts().advice},
                     !order_is_guess);
        add_pairs(run);
        controls.end_part(found_.doubts);
        found_.growth.end_part(key);
    }

    std::vector<dump_run> sides_;
    writer_ref writer_;
    const dump_options& options_;
    dump_plan plan_;
    mutable thread_pool threads_;
    compare_table table_;
    dump_findings found_;
    pair_table saved_pairs_;
    std::vector<const watched_pattern*> unmatched_;
    std::vector<const dump_entry*> others_;  // What the pairs of the current part point into.
    std::size_t parts_done_ = 0;
    std::size_t diagnosed_ = 0;
    std::size_t diverged_rows_ = 0;
    row row_;
};

}  // namespace assay::inline ASSAY_ABI::detail
