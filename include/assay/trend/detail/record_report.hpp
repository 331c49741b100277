/// The report of recording: a row for each series recorded, and one for each measurement left out.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/trend/detail/history_append.hpp>
#include <assay/trend/detail/repeats.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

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

struct record_report {
    std::string history_name;
    std::string_view keep;
    std::span<const measurement> measurements;
    std::span<const repeats> groups;
    const best_measurements& best;
    const new_run& run;

    [[nodiscard]] summary write(writer_ref writer) const {
        writer.begin({.job = "record",
                      .columns = {{"value", column_type::real, "", column_role::headline},
                                  {"repeats", column_type::integer, "", column_role::headline},
                                  {"source", column_type::text}},
                      .settings = {{"label", run.label}, {"keep", keep}}});
        summary totals{.notes = {"added " + run.label + " to " + history_name}};
        totals.warnings = run.warnings;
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
            if (!is_usable(each)) add(left_out_row(each));
        }
        if (totals.errors != 0) totals.warnings.emplace_back("the row was added in spite of the errors");
        writer.end(totals);
        return totals;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
