/// Which ranks and steps a run compares, and the settings that say so in its report.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/dump/detail/lineup/folded_parts.hpp>
#include <assay/dump/detail/report/run_facts.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>
#include <assay/dump/detail/run/run_parts.hpp>
#include <assay/dump/detail/run/shard_limits.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/dump/shard.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// A comparison is of a list of runs. It always has these two; any controls follow, and then the weights from before.
inline constexpr std::size_t actual_run = 0;
inline constexpr std::size_t expected_run = 1;
inline constexpr std::size_t first_other_run = 2;

inline std::vector<dump_run> all_runs(const dump_run& actual, const dump_run& expected, const dump_options& options) {
    std::vector<dump_run> runs{actual, expected};
    runs.insert(runs.end(), options.controls.begin(), options.controls.end());
    if (options.before) runs.push_back(*options.before);
    return runs;
}

class dump_plan {
public:
    using parts_by_run = std::vector<std::vector<dump_part>>;

    dump_plan(const std::vector<dump_run>& sides, const dump_options& options)
        : settings_(options.settings), facts_{options.allow_missing, options.min_paired} {
        if (!is_finite(options.min_paired) || options.min_paired < 0 || options.min_paired > 1)
            throw error("the least share to pair must be from 0% to 100%");
        require_lineup_possible(options);
        std::vector<run_parts> runs = parts_of(sides, options.layouts, options.threads);
        are_mindspore_dumps_ =
            std::all_of(runs.begin(), runs.end(), [](const run_parts& run) { return run.is_mindspore_dump; });
        count_from_zero(runs, &dump_part::rank, !options.ranks.empty());
        count_from_zero(runs, &dump_part::step, !options.steps.empty());
        number_by_names(runs, sides, options);
        const bool folds_steps = plan_lineup(runs, options);
        for (std::size_t run = 0; run < sides.size(); ++run) {
            for (dump_part& part : runs[run].parts) {
                contents_.has_statistics |= part.has_statistics;
                contents_.has_origins |= part.has_origins;
                contents_.has_fingerprints |= part.has_fingerprints;
                const part_key key{folds_steps ? std::nullopt : part.step, options.join ? std::nullopt : part.rank};
                if (run >= first_other_run && !parts_.contains(key)) continue;
                parts_.try_emplace(key, sides.size()).first->second[run].push_back(std::move(part));
            }
        }
        record_choices(sides, options);
        keep_chosen(options);
        record_parts();
        if (options.shard) keep_share(*options.shard);
    }

    /// In the report's order: by step, then rank.
    [[nodiscard]] const std::map<part_key, parts_by_run>& parts() const noexcept { return parts_; }

    /// The same in every shard of one run.
    [[nodiscard]] const std::vector<field>& settings() const noexcept { return settings_; }

    [[nodiscard]] const run_facts& facts() const noexcept { return facts_; }

    /// Of all parts, chosen or not, so that every shard has the same columns.
    [[nodiscard]] const run_contents& contents_of_any() const noexcept { return contents_; }

    /// Whether EXPECTED's ranks and steps were read from the names of its tensors.
    [[nodiscard]] bool is_numbered_by_names() const noexcept { return is_numbered_by_names_; }

    [[nodiscard]] bool are_mindspore_dumps() const noexcept { return are_mindspore_dumps_; }

private:
    using numbers = std::set<std::int64_t>;
    using coordinate = std::optional<std::int64_t> part_key::*;

    /// A capture of one process thus pairs with the first of several, and one that died early with the first step.
    static void count_from_zero(std::vector<run_parts>& runs, part_number dump_part::*which, bool is_asked_for) {
        const auto has_number = [&](const dump_part& part) { return (part.*which).has_value(); };
        const auto has_numbers = [&](const run_parts& run) {
            return !run.is_plain_tree && std::any_of(run.parts.begin(), run.parts.end(), has_number);
        };
        if (!is_asked_for && std::none_of(runs.begin(), runs.end(), has_numbers)) return;
        for (run_parts& run : runs) {
            for (dump_part& part : run.parts) {
                if (part.counts_from_zero && !has_number(part)) part.*which = 0;
            }
        }
    }

    /// In a plain tree, ranks and steps are only words in the names. Tensors that pair by name must stay together, so
    /// in every run without real ones they are read from the name that a tensor pairs by.
    void number_by_names(std::vector<run_parts>& runs, const std::vector<dump_run>& sides,
                         const dump_options& options) {
        if (std::none_of(runs.begin(), runs.end(), [](const run_parts& run) { return run.is_plain_tree; })) return;
        const auto is_numbered = [](const dump_part& part) { return part.rank || part.step; };
        const auto has_real_numbers = [&](const run_parts& run) {
            return !run.is_plain_tree && std::any_of(run.parts.begin(), run.parts.end(), is_numbered);
        };
        is_numbered_by_names_ = !has_real_numbers(runs[expected_run]);
        const auto split = [&](std::size_t run) {
            const std::vector<dump_part>& parts = runs[run].parts;
            if (has_real_numbers(runs[run])) return parts;
            const auto key_of = [&](std::string_view name) {
                if (options.pairing) return part_key{};
                return run == actual_run && options.names.rename ? key_in_folders(options.names.rename(name))
                                                                 : key_in_folders(name);
            };
            return while_reading(path_text(sides[run].path), [&] { return split_by_names(parts, key_of); });
        };
        parallel_in_order(runs.size(), options.names.rename ? 1 : options.threads, split,
                          [&](std::size_t run, std::vector<dump_part> parts) { runs[run].parts = std::move(parts); });
    }

    static void require_lineup_possible(const dump_options& options) {
        if (options.join && !options.ranks.empty()) throw error("--join needs every rank, so it cannot go with --rank");
        if (options.pair_by_value && options.join)
            throw error(
                "--pair value needs whole tensors, so it cannot go with --join; save the pairs of a run on one rank");
        if (options.pair_by_value && options.pairing) throw error("tensors cannot pair both by value and by a policy");
        if (options.save_pairs.empty()) return;
        if (!options.pair_by_value) throw error("--save-pairs needs --pair value");
        if (options.shard && options.shard->count > 1 &&
            path_for_shard(options.save_pairs, *options.shard) == options.save_pairs)
            throw error({path_text(options.save_pairs)}, "every shard would write this file; put {shard} in its name");
    }

    /// Readies the parts that are to be compared as one. Returns whether the steps are.
    bool plan_lineup(std::vector<run_parts>& runs, const dump_options& options) {
        const numbers reference_ranks = numbers_in(runs[expected_run], &dump_part::rank);
        if (options.join && reference_ranks.size() > 1)
            throw error("--join needs an unsplit reference, but EXPECTED has " + numbers_text("rank", reference_ranks));
        const bool may_fold_steps = options.steps.empty() && !options.pair_by_value && !options.pairing &&
                                    may_be_decoding(runs[actual_run], runs[expected_run]);
        const bool folds_steps = options.align && may_fold_steps;
        if (may_fold_steps && !options.align) facts_.advice = "--align compares decode steps with one prefill";
        if (!options.join && reference_ranks.size() <= 1 && numbers_in(runs[actual_run], &dump_part::rank).size() > 1)
            facts_.advice = "--join compares the pieces on several ranks with an unsplit reference";
        facts_.pairs_by_value = options.pair_by_value;
        if (!facts_.advice.empty()) settings_.push_back({"advice", facts_.advice});
        if (options.pair_by_value) settings_.push_back({"pair", "value"});
        if (options.join) settings_.push_back({"join", true});
        if (options.align) settings_.push_back({"align", true});
        for (run_parts& run : runs) {
            for (dump_part& part : run.parts) {
                if (options.join) drop_from_names(part, &part_key::rank);
                if (folds_steps) drop_from_names(part, &part_key::step);
            }
            if (folds_steps)
                std::stable_sort(run.parts.begin(), run.parts.end(),
                                 [](const dump_part& a, const dump_part& b) { return a.step < b.step; });
        }
        return folds_steps;
    }

    /// Of one run, or of any.
    [[nodiscard]] numbers numbers_of(coordinate which, std::optional<std::size_t> run = {}) const {
        numbers found;
        for (const auto& [key, runs] : parts_) {
            if (const auto number = key.*which; number && (!run || !runs[*run].empty())) found.insert(*number);
        }
        return found;
    }

    [[nodiscard]] std::string contents(std::optional<std::size_t> run = {}) const {
        return numbers_text("rank", numbers_of(&part_key::rank, run)) + " and " +
               numbers_text("step", numbers_of(&part_key::step, run));
    }

    void record_choices(const std::vector<dump_run>& sides, const dump_options& options) {
        const auto tidy = [](const dump_run& side) {
            const std::filesystem::path normal = side.path.lexically_normal();
            return path_text(normal.has_filename() ? normal : normal.parent_path());
        };
        const auto type_name = [](std::optional<dtype> type) { return type ? value(to_string(*type)) : value(); };
        settings_.insert(settings_.end(), {{"actual", tidy(sides[actual_run])},
                                           {"expected", tidy(sides[expected_run])},
                                           {"precision", type_name(options.precision)},
                                           {"byte_type", type_name(options.npy.byte_type)},
                                           {"allow_missing", options.allow_missing},
                                           {"min_paired", options.min_paired},
                                           {"ignore_op_numbers", options.names.ignore_op_numbers}});
        std::vector<std::string> controls(options.controls.size());
        std::transform(options.controls.begin(), options.controls.end(), controls.begin(), tidy);
        if (!controls.empty()) settings_.push_back({"controls", controls});
        if (options.before) settings_.push_back({"before", tidy(*options.before)});
        std::error_code unresolved;
        const auto is_actual = [&](const dump_run& side) {
            const dump_run& actual = sides[actual_run];
            return !side.parts && !actual.parts && std::filesystem::equivalent(side.path, actual.path, unresolved);
        };
        for (const dump_run& control : options.controls) {
            if (is_actual(control)) throw error({path_text(control.path)}, "a run cannot be its own control");
        }
        if (!is_actual(sides[expected_run])) return;
        facts_.same_path = tidy(sides[expected_run]);
        settings_.push_back({"same_path", true});
    }

    void keep_chosen(const dump_options& options) {
        if (options.ranks.empty() && options.steps.empty()) return;
        const std::string available = contents();
        std::vector<std::string> not_found;
        const auto note = [&](const std::string& noun, coordinate which, const std::vector<std::int64_t>& listed) {
            numbers asked(listed.begin(), listed.end());
            if (!asked.empty()) settings_.push_back({noun + "s", std::vector(asked.begin(), asked.end())});
            for (const std::int64_t present : numbers_of(which)) asked.erase(present);
            if (!asked.empty()) not_found.push_back(numbers_text(noun, asked));
        };
        note("rank", &part_key::rank, options.ranks);
        note("step", &part_key::step, options.steps);
        facts_.not_found = join(not_found, " or ");
        if (!not_found.empty()) settings_.push_back({"not_found", facts_.not_found});

        keep_listed(&part_key::rank, options.ranks);
        keep_listed(&part_key::step, options.steps);
        if (!parts_.empty()) return;
        throw error("nothing to compare: neither side has " +
                    (not_found.empty() ? "those steps on those ranks" : facts_.not_found) + "; they have " + available);
    }

    /// Among numbered parts, one without a number stays: it may be a rank whose steps could not be read.
    void keep_listed(coordinate which, const std::vector<std::int64_t>& listed) {
        if (listed.empty()) return;
        const numbers asked(listed.begin(), listed.end());
        const bool any_numbered = !numbers_of(which).empty();
        std::erase_if(parts_, [&](const auto& part) {
            const std::optional<std::int64_t> number = part.first.*which;
            return number ? !asked.contains(*number) : !any_numbered;
        });
    }

    /// Shards that saw a dump at different stages of being written would overlap or leave gaps. A merge finds that out
    /// by comparing these settings.
    void record_parts() {
        facts_.actual_parts = contents(actual_run);
        facts_.expected_parts = contents(expected_run);
        for (const auto& [key, runs] : parts_)
            facts_.shared_parts += runs[actual_run].empty() || runs[expected_run].empty() ? 0U : 1U;
        facts_.rank_count = numbers_of(&part_key::rank).size();
        settings_.insert(settings_.end(), {{"actual_parts", facts_.actual_parts},
                                           {"expected_parts", facts_.expected_parts},
                                           {"parts", parts_.size()},
                                           {"shared_parts", facts_.shared_parts},
                                           {"rank_count", facts_.rank_count}});
    }

    /// Shares are consecutive, so that merging reads one report at a time however many there are.
    void keep_share(const shard& share) {
        require_valid(share);
        const std::uint64_t total = parts_.size();
        std::uint64_t index = 0;
        for (auto part = parts_.begin(); part != parts_.end(); ++index)
            part = index * share.count / total == share.index ? std::next(part) : parts_.erase(part);
    }

    std::map<part_key, parts_by_run> parts_;
    std::vector<field> settings_;
    run_facts facts_;
    run_contents contents_;
    bool is_numbered_by_names_ = false;
    bool are_mindspore_dumps_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
