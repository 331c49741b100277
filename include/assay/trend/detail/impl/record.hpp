/// The bodies of trend/record.hpp.
#pragma once

#include <assay/trend/detail/record/pending_run.hpp>
#include <assay/trend/detail/record/repeats.hpp>
#include <assay/trend/record.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::trend {

inline row left_out_row(const measurement& taken) {
    if (taken.verdict == verdict::error) return {taken.series, verdict::error, taken.problem};
    const std::string cause =
        taken.verdict == verdict::pass ? "the value is " + exact_text(taken.value) : taken.problem;
    return {taken.series,
            verdict::skip,
            "not recorded" + (cause.empty() ? "" : ": " + cause),
            {value(), value(), taken.source}};
}

[[noreturn]] inline void throw_nothing_to_record(std::span<const measurement> measurements) {
    if (measurements.empty()) throw error("nothing to record");
    const row first = left_out_row(measurements.front());
    throw error("nothing to record: " + (first.verdict == verdict::error ? "" : first.name + " is ") + first.message);
}

/// For a failure after part of the report, which says that the row was added, may have been seen.
inline error with_nothing_recorded(const error& problem) {
    const std::string_view text = problem.what();
    const std::size_t place_size = std::string_view(error(problem.where(), "").what()).size();
    return {problem.where(), std::string(text.substr(place_size)) + "; nothing was recorded"};
}

inline summary report_recorded(const new_run& run, std::span<const measurement> measurements,
                               std::span<const repeats> groups, const best_measurements& best, writer_ref writer,
                               summary totals) {
    for (const std::string& name : best.unknown_names) {
        totals.warnings.push_back("nothing was recorded for " + in_quotes(name));
    }
    const auto add = [&](const row& next) {
        totals.count(next.verdict);
        writer.write(next);
    };
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const named_number& stored = run.numbers[i];
        add({stored.series,
             verdict::pass,
             stored.added_column ? "new series" : "",
             {stored.number, groups[i].runs.size(), best.by_group[i]->source}});
    }
    for (const measurement& each : measurements) {
        if (each.verdict == verdict::skip && each.series.empty()) {
            totals.warnings.push_back(each.problem);
        } else if (!is_usable(each)) {
            add(left_out_row(each));
        }
    }
    if (totals.errors != 0) totals.warnings.emplace_back("the row was added in spite of the errors");
    writer.end(totals);
    return totals;
}

}  // namespace detail::trend

ASSAY_API summary record_measurements(const std::filesystem::path& history_file, std::string_view label,
                                      std::span<const measurement> measurements, writer_ref writer,
                                      const record_options& options) {
    namespace trend = detail::trend;
    const std::vector<trend::repeats> groups = trend::group_repeats(measurements);
    if (groups.empty()) trend::throw_nothing_to_record(measurements);
    const trend::best_measurements best(groups, options.higher_is_better, options.lower_is_better);
    const bool mean = options.keep == repeat_reduction::mean;
    trend::new_run run{std::string(label), {}};
    for (std::size_t i = 0; i < groups.size(); ++i) {
        run.numbers.push_back({groups[i].series(), mean ? groups[i].mean() : best.by_group[i]->value});
    }

    trend::pending_run pending(history_file, std::move(run));
    const trend::new_run& stored = pending.run();
    try {
        writer.begin({.job = "record",
                      .columns = {{"value", column_type::real, "", column_role::headline},
                                  {"repeats", column_type::integer, "", column_role::headline},
                                  {"source", column_type::text}},
                      .settings = {{"label", stored.label}, {"keep", mean ? "mean" : "best"}}});
        summary totals =
            trend::report_recorded(stored, measurements, groups, best, writer,
                                   {.notes = {"added " + stored.label + " to " + detail::path_text(history_file)},
                                    .warnings = stored.warnings});
        pending.commit();
        return totals;
    } catch (const error& problem) {
        throw trend::with_nothing_recorded(problem);
    }
}

}  // namespace assay::inline ASSAY_ABI
