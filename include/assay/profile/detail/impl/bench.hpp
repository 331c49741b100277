/// The bodies of profile/bench.hpp: reads two runs, judges their pairs, and writes a row for each benchmark.
/// Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/files/folder.hpp>
#include <assay/io/pattern.hpp>
#include <assay/profile/bench.hpp>
#include <assay/profile/detail/bench/matching.hpp>
#include <assay/profile/detail/bench/messages.hpp>
#include <assay/profile/detail/bench/refusals.hpp>
#include <assay/write/sorted_by.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::profile {

/// All that a run says of one benchmark. If any repetition is unusable, so is the whole.
inline measured_row pooled(const benchmark_run& run, const std::vector<std::size_t>& rows) {
    measured_row all = run.rows[rows.front()];
    for (const std::size_t i : rows) {
        const measured_row& each = run.rows[i];
        if (each.trouble != text_pool::empty && (all.trouble == text_pool::empty || (each.failed && !all.failed)))
            all = each;
    }
    if (rows.size() > 1 && all.trouble == text_pool::empty) {
        all.samples.clear();
        all.launches = 0;
        for (const std::size_t i : rows) {
            const measured_row& each = run.rows[i];
            if (each.samples.empty()) all.samples.push_back(each.centre);
            all.samples.insert(all.samples.end(), each.samples.begin(), each.samples.end());
            all.launches += each.launches;
        }
    }
    all.launches /= static_cast<double>(run.file_count);
    std::sort(all.samples.begin(), all.samples.end());
    return all;
}

/// A folder stands for the files in it, other than hidden ones.
inline std::vector<std::filesystem::path> files_of_run(const std::vector<std::filesystem::path>& given) {
    if (given.empty()) throw error("each run needs a file");
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& path : given) {
        if (!is_folder(entry_kind_of(path))) {
            files.push_back(path);
            continue;
        }
        std::vector<std::string> names = files_in(path_text(path));
        std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
        if (names.empty()) throw error({path_text(path)}, "the folder holds no file");
        std::sort(names.begin(), names.end(), natural_less);
        for (const std::string& name : names) files.push_back(path / path_from_text(name));
    }
    return files;
}

class bench_job {
public:
    bench_job(const std::vector<std::filesystem::path>& old_files, const std::vector<std::filesystem::path>& new_files,
              const bench_options& options)
        : options_(options),
          old_(files_of_run(old_files), options, texts_),
          new_(files_of_run(new_files), options, texts_),
          matched_(match()),
          higher_is_better_(choose_direction()) {
        require_alike_measures(old_, new_);
        filter();
        judge_pairs();
        require_likely_unit(old_, new_, judged_);
        // Where neither file ends its last line, that is how they are written.
        if (old_.unterminated.has_value() != new_.unterminated.has_value())
            check_unterminated_figure(old_.unterminated ? old_side : new_side);
    }

    summary write(writer_ref writer) {
        const report_header described = header();
        writer.begin(described);
        auto next_judgement = judged_.begin();
        double worst = 1;
        for (std::size_t i = 0; i < matched_.benchmarks().size(); ++i) {
            if (options_.progress) options_.progress(i, matched_.benchmarks().size());
            const benchmark& each = matched_.benchmarks()[i];
            const judgement* judged = is_judged_[i] ? &*next_judgement++ : nullptr;
            const row made = row_of(each, judged);
            totals_.count(made.verdict);
            if (judged != nullptr && judged->change == bench_change::slower && judged->ratio > worst) {
                worst = judged->ratio;
                totals_.highlight = {"Largest slowdown", made};
            }
            writer.write(made);
        }
        conclude();
        writer.end(totals_);
        return totals_;
    }

private:
    matching match() {
        match_grouped_digits(old_, new_, texts_);
        match_grouped_digits(new_, old_, texts_);
        return {old_, new_, options_.keys, options_.ignored_columns, texts_};
    }

    [[nodiscard]] bool choose_direction() const {
        if (const auto chosen = results::chosen_direction(options_.higher_is_better, options_.lower_is_better))
            return *chosen;
        if (old_.stated_direction && new_.stated_direction && old_.stated_direction != new_.stated_direction) {
            throw error("the runs disagree on whether more " + in_quotes(old_.measured.name()) +
                        " is better; give --higher-is-better or --lower-is-better");
        }
        return new_.stated_direction.value_or(old_.stated_direction.value_or(old_.measured.is_rate()));
    }

    void filter() {
        if (options_.include.empty() && options_.exclude.empty()) return;
        const std::vector<pattern> included(options_.include.begin(), options_.include.end());
        const std::vector<pattern> excluded(options_.exclude.begin(), options_.exclude.end());
        left_out_ = matched_.keep_only([&](const std::string& label) {
            const auto is_found = [&](const pattern& each) { return each.search(label).has_value(); };
            return (included.empty() || std::any_of(included.begin(), included.end(), is_found)) &&
                   std::none_of(excluded.begin(), excluded.end(), is_found);
        });
        if (matched_.benchmarks().empty())
            throw error("--include and --exclude leave none of the " + counted(left_out_, "benchmark"));
    }

    [[nodiscard]] bool has_launches() const noexcept {
        return old_.measured.counts_launches() && new_.measured.counts_launches();
    }

    /// Adds the counts to the row, and says if they differ.
    void add_launches(const benchmark& each, row& made) {
        std::array<double, 2> counts{};
        for (const side from : both_sides) {
            if (!each.rows[from].empty())
                counts[from] = pooled(from == old_side ? old_ : new_, each.rows[from]).launches;
            made.cells.push_back(each.rows[from].empty() ? value() : value(counts[from]));
        }
        if (!each.is_paired() || counts[old_side] == counts[new_side]) return;
        const std::string change = brief_real(counts[old_side]) + " to " + brief_real(counts[new_side]);
        made.message += "; launches went from " + change;
        if (++launch_changes_ <= bench_tally::most_listed)
            first_launch_changes_.push_back(in_quotes(made.name) + " (" + change + ")");
    }

    void check_unterminated_figure(side from) const {
        const benchmark_run& run = from == old_side ? old_ : new_;
        const bool favours_new_run = (from == new_side) != higher_is_better_;
        for (std::size_t i = 0, next = 0; i < is_judged_.size(); ++i) {
            if (!is_judged_[i]) continue;
            const judgement& found = judged_[next++];
            const std::vector<std::size_t>& rows = matched_.benchmarks()[i].rows[from];
            if (!std::binary_search(rows.begin(), rows.end(), run.unterminated_row)) continue;
            if (!cut_could_hide_slowdown(*run.unterminated, favours_new_run, found)) return;
            throw error(run.unterminated->where,
                        "the line has no end, and if " + in_quotes(run.unterminated->text) +
                            " was cut short it may hide a slowdown; if the file is whole, end the line");
        }
    }

    [[nodiscard]] std::string what_was_compared() const {
        std::string text = "Compared " + old_.measured.name();
        if (!same_heading(old_.measured.name(), new_.measured.name())) text += " with " + new_.measured.name();
        if (old_.measured.is_time()) return text;
        const bool is_guessed =
            !options_.higher_is_better && !options_.lower_is_better && !old_.stated_direction && !new_.stated_direction;
        return text + ", where " + (higher_is_better_ ? "more" : "less") + " is better" +
               (is_guessed ? ", going by its name" : "") + "; a ratio above 1 is worse";
    }

    void judge_pairs() {
        judge judging(options_.threshold, options_.alpha, higher_is_better_);
        bool any_paired = false;
        bool any_usable = false;
        for (const benchmark& each : matched_.benchmarks()) {
            is_judged_.push_back(false);
            if (!each.is_paired()) continue;
            any_paired = true;
            const measured_row before = pooled(old_, each.rows[old_side]);
            const measured_row after = pooled(new_, each.rows[new_side]);
            any_usable = any_usable || before.trouble == text_pool::empty;
            is_judged_.back() = before.trouble == text_pool::empty && after.trouble == text_pool::empty;
            if (is_judged_.back()) judging.add(before, after);
        }
        if (!any_paired) throw error("no benchmark is in both runs: " + why_nothing_pairs());
        if (!any_usable)
            throw error({old_.file}, "nothing to compare: no benchmark of both runs has a usable result here");
        judged_ = judging.finish();
    }

    [[nodiscard]] std::string why_nothing_pairs() const {
        if (std::string advice = matched_.advice(); !advice.empty()) return advice;
        return "the column " + in_quotes(key_column{{&old_.names}}.name()) + " starts with " +
               in_quotes(texts_[old_.names.cells.front()]) + " in one and " +
               in_quotes(texts_[new_.names.cells.front()]) + " in the other; use --key to match on other columns";
    }

    [[nodiscard]] report_header header() const {
        using enum column_type;
        const std::string unit = old_.measured.is_time() ? "s" : "";
        report_header made{
            .job = "bench",
            .columns = {{"old", real, unit, column_role::headline},
                        {"new", real, unit, unit.empty() ? column_role::headline : column_role::duration},
                        {"ratio", real, "", column_role::headline},
                        {"p", real, "", column_role::headline},
                        {"change", text, "", column_role::headline},
                        {"method", text},
                        {"ratio_low", real},
                        {"ratio_high", real}}};
        for (const std::string run : {"old", "new"}) {
            made.columns.push_back({run + "_runs", integer});
            for (const char* end : {"_low", "_high"}) made.columns.push_back({run + end, real, unit});
        }
        if (has_launches()) made.columns.insert(made.columns.end(), {{"old_launches", real}, {"new_launches", real}});
        for (const key_column& key : matched_.varying_keys()) {
            if (key.is_name()) continue;
            const std::string& name = key.described().name;
            made.columns.push_back({made.find_column(name) ? "input." + name : name, key.type()});
        }
        made.settings = {{"old", old_.file},
                         {"new", new_.file},
                         {"value", old_.measured.name()},
                         {"higher_is_better", higher_is_better_},
                         {"keys", matched_.key_names()},
                         {"threshold", options_.threshold},
                         {"alpha", options_.alpha}};
        made.subject = new_.file + " against " + old_.file;
        return made;
    }

    /// A benchmark that has a usable result on one side at most.
    judgement unjudged(const benchmark& each, std::string& message) const {
        judgement made;
        std::array<std::string, 2> troubles;
        std::array<bool, 2> failed{};
        for (const side from : both_sides) {
            if (each.rows[from].empty()) continue;
            const measured_row read = pooled(from == old_side ? old_ : new_, each.rows[from]);
            troubles[from] = texts_[read.trouble];
            failed[from] = read.failed;
            if (troubles[from].empty()) (from == old_side ? made.before : made.after) = best_estimate(read);
        }
        if (!each.is_paired()) {
            made.change = each.rows[old_side].empty() ? bench_change::added : bench_change::removed;
            message = made.change == bench_change::added ? "only in the new run" : "only in the old run";
            if (!troubles[new_side].empty()) message += ", where it " + troubles[new_side];
            if (failed[new_side]) made.change = bench_change::broken;
        } else if (troubles[old_side].empty() || (failed[new_side] && !failed[old_side])) {
            made.change = bench_change::broken;
            message = "in the new run it " + troubles[new_side];
        } else {
            message = (troubles[old_side] == troubles[new_side] ? "in both runs it " : "in the old run it ") +
                      troubles[old_side];
        }
        message.insert(0, std::string(to_string(made.change)) + ": ");
        return made;
    }

    row row_of(const benchmark& each, const judgement* judged) {
        row made{matched_.label(each)};
        const judgement found = judged != nullptr ? *judged : unjudged(each, made.message);
        tally_.count(found.change, made.name);
        if (judged != nullptr) {
            tally_.count(found, made.name);
            made.message = message_of(found);
        }
        const std::vector<bench_change>& failing = options_.fail_on;
        const bool good = found.change == bench_change::same || found.change == bench_change::faster;
        made.verdict = good ? verdict::pass : verdict::skip;
        if (std::find(failing.begin(), failing.end(), found.change) != failing.end()) made.verdict = verdict::fail;
        made.cells = measured_cells(found, judged != nullptr);
        if (has_launches()) add_launches(each, made);
        for (const key_column& key : matched_.varying_keys()) {
            if (key.is_name()) continue;
            const std::string& cell = texts_[key.cell(each)];
            made.cells.push_back(key.type() != column_type::text || cell.empty() ? results::lossless_value(cell)
                                                                                 : value(cell));
        }
        return made;
    }

    static std::vector<value> measured_cells(const judgement& found, bool compared) {
        const auto where = [](bool known, const auto& cell) { return known ? value(cell) : value(); };
        std::vector<value> cells{where(!is_nan(found.before.centre), found.before.centre),
                                 where(!is_nan(found.after.centre), found.after.centre),
                                 where(compared, found.ratio),
                                 found.p,
                                 to_string(found.change),
                                 where(compared, method_names[static_cast<std::size_t>(found.how)])};
        const auto add_bounds = [&](const std::optional<interval>& bounds) {
            cells.push_back(bounds ? value(bounds->low) : value());
            cells.push_back(bounds ? value(bounds->high) : value());
        };
        add_bounds(found.bounds);
        for (const estimate& run : {found.before, found.after}) {
            cells.push_back(where(!is_nan(run.centre), std::llround(run.runs)));
            add_bounds(run.bounds);
        }
        return cells;
    }

    [[nodiscard]] std::string what_would_decide() const {
        const bool has_cpu_time = old_.measured.name() != "cpu_time" && find_heading(old_.headings, "cpu_time") &&
                                  find_heading(new_.headings, "cpu_time");
        return concat({"nothing was decided, since the noise hides a change of ", percent_text(options_.threshold),
                       "; try ", has_cpu_time ? "--value cpu_time, " : "",
                       "more repetitions, a quieter machine or a larger --threshold"});
    }

    void conclude() {
        totals_.fields = {{"matched", tally_.matched()}, {"geomean", tally_.geomean()}};
        totals_.notes = tally_.notes(options_.threshold);
        totals_.notes.push_back(what_was_compared());
        new_.guesses.merge(old_.guesses);
        totals_.notes.insert(totals_.notes.end(), new_.guesses.begin(), new_.guesses.end());
        if (left_out_ != 0)
            totals_.notes.push_back("Left out by --include or --exclude: " + counted(left_out_, "benchmark"));
        for (const benchmark_run* run : {&old_, &new_}) {
            totals_.warnings.insert(totals_.warnings.end(), run->warnings.begin(), run->warnings.end());
        }
        if (const std::string advice = matched_.advice(); !advice.empty()) {
            totals_.warnings.push_back("some added benchmarks have the names of removed ones: " + advice);
        }
        if (!matched_.pooled_columns().empty()) {
            totals_.warnings.push_back("rows that differ in " + join(matched_.pooled_columns(), ", ") +
                                       " were taken for repetitions; name such columns in --key, or in --ignore");
        }
        if (tally_.decided_nothing()) totals_.warnings.push_back(what_would_decide());
        if (const auto excused = tally_.excused_warning(options_.fail_on)) totals_.warnings.push_back(*excused);
        if (const auto spikes = tally_.spike_warning()) totals_.warnings.push_back(*spikes);
        if (const auto shift = tally_.whole_run_shift(options_.threshold)) totals_.warnings.push_back(*shift);
        if (launch_changes_ != 0) {
            totals_.warnings.push_back("the count of launches changed, which the time of one launch does not show: " +
                                       first_few(first_launch_changes_, launch_changes_));
        }
    }

    const bench_options& options_;
    text_pool texts_;
    benchmark_run old_;
    benchmark_run new_;
    matching matched_;
    bool higher_is_better_;
    std::size_t left_out_ = 0;
    std::size_t launch_changes_ = 0;
    std::vector<std::string> first_launch_changes_;
    std::vector<bool> is_judged_;
    std::vector<judgement> judged_;
    bench_tally tally_;
    summary totals_;
};

}  // namespace detail::profile

ASSAY_API summary compare_benchmark_runs(const std::vector<std::filesystem::path>& old_files,
                                         const std::vector<std::filesystem::path>& new_files, writer_ref writer,
                                         const bench_options& options) {
    if (!detail::is_finite(options.threshold) || options.threshold < 0) {
        throw error("the threshold must be a finite number from 0 up");
    }
    if (!detail::is_finite(options.alpha) || options.alpha <= 0 || options.alpha >= 1) {
        throw error("alpha must lie between 0 and 1");
    }
    return detail::profile::bench_job(old_files, new_files, options).write(sorted_by(writer, options.sort));
}

}  // namespace assay::inline ASSAY_ABI
