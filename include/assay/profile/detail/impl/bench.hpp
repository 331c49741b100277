/// The bodies of profile/bench.hpp: reads two runs, judges their pairs, and writes a row for each benchmark.
/// Opt-in: link assay::json.
#pragma once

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
    if (rows.size() > 1) all.samples.clear();
    for (std::size_t i = 0; rows.size() > 1 && i < rows.size(); ++i) {
        const measured_row& each = run.rows[rows[i]];
        if (each.trouble != text_pool::empty) return each;
        if (each.samples.empty()) all.samples.push_back(each.centre);
        all.samples.insert(all.samples.end(), each.samples.begin(), each.samples.end());
    }
    std::sort(all.samples.begin(), all.samples.end());
    return all;
}

class bench_job {
public:
    bench_job(const std::filesystem::path& old_file, const std::filesystem::path& new_file,
              const bench_options& options)
        : options_(options),
          old_(old_file, results::checked_hint(options.value, options.unit), options.keys, texts_),
          new_(new_file, results::checked_hint(options.value, options.unit), options.keys, texts_),
          matched_(old_, new_, options.keys, options.ignored_columns, texts_) {
        require_alike_measures(old_, new_);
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
    [[nodiscard]] bool higher_is_better() const { return options_.higher_is_better || old_.measured.is_rate(); }

    void check_unterminated_figure(side from) const {
        const benchmark_run& run = from == old_side ? old_ : new_;
        const bool favours_new_run = (from == new_side) != higher_is_better();
        for (std::size_t i = 0, next = 0; i < is_judged_.size(); ++i) {
            if (!is_judged_[i]) continue;
            const judgement& found = judged_[next++];
            if (matched_.benchmarks()[i].rows[from].back() + 1 != run.rows.size()) continue;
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
        return text + ", where " + (higher_is_better() ? "more" : "less") + " is better; a ratio above 1 is worse";
    }

    void judge_pairs() {
        judge judging(options_.threshold, options_.alpha, higher_is_better());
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
        for (const key_column& key : matched_.varying_keys()) {
            if (key.is_name()) continue;
            const std::string& name = key.described().name;
            made.columns.push_back({made.find_column(name) ? "input." + name : name, key.type()});
        }
        made.settings = {{"old", old_.file},
                         {"new", new_.file},
                         {"value", old_.measured.name()},
                         {"higher_is_better", higher_is_better()},
                         {"keys", matched_.key_names()},
                         {"threshold", options_.threshold},
                         {"alpha", options_.alpha}};
        return made;
    }

    /// A benchmark that has a usable result on one side at most.
    judgement unjudged(const benchmark& each, std::string& message) const {
        judgement made;
        std::array<std::string, 2> troubles;
        for (const side from : both_sides) {
            if (each.rows[from].empty()) continue;
            const measured_row read = pooled(from == old_side ? old_ : new_, each.rows[from]);
            troubles[from] = texts_[read.trouble];
            if (troubles[from].empty()) (from == old_side ? made.before : made.after) = best_estimate(read);
        }
        if (!each.is_paired()) {
            made.change = each.rows[old_side].empty() ? bench_change::added : bench_change::removed;
            message = made.change == bench_change::added ? "only in the new run" : "only in the old run";
            if (!troubles[new_side].empty()) message += ", where it " + troubles[new_side];
        } else if (troubles[old_side].empty()) {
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
            tally_.count(found);
            made.message = message_of(found);
        }
        const std::vector<bench_change>& failing = options_.fail_on;
        const bool good = found.change == bench_change::same || found.change == bench_change::faster;
        made.verdict = good ? verdict::pass : verdict::skip;
        if (std::find(failing.begin(), failing.end(), found.change) != failing.end()) made.verdict = verdict::fail;
        made.cells = measured_cells(found, judged != nullptr);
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

    void conclude() {
        totals_.fields = {{"matched", tally_.matched()}, {"geomean", tally_.geomean()}};
        totals_.notes = tally_.notes(options_.threshold);
        totals_.notes.push_back(what_was_compared());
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
    }

    const bench_options& options_;
    text_pool texts_;
    benchmark_run old_;
    benchmark_run new_;
    matching matched_;
    std::vector<bool> is_judged_;
    std::vector<judgement> judged_;
    bench_tally tally_;
    summary totals_;
};

}  // namespace detail::profile

ASSAY_API summary compare_benchmarks(const std::filesystem::path& old_file, const std::filesystem::path& new_file,
                                     writer_ref writer, const bench_options& options) {
    if (!detail::is_finite(options.threshold) || options.threshold < 0) {
        throw error("the threshold must be a finite number from 0 up");
    }
    if (!detail::is_finite(options.alpha) || options.alpha <= 0 || options.alpha >= 1) {
        throw error("alpha must lie between 0 and 1");
    }
    return detail::profile::bench_job(old_file, new_file, options).write(sorted_by(writer, options.sort));
}

}  // namespace assay::inline ASSAY_ABI
