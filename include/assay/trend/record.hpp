/// Appends one run's measurements to a CSV history.
///
///     const std::vector<assay::measurement> tonight{{"bert", 120.9}, {"resnet", 9.4}};
///     assay::record_measurements("times.csv", "2024-03-07", tonight, assay::pretty_writer(std::cout));
///
/// Any number of processes may do so at once, and one that is killed leaves the history whole. POSIX only; needs the
/// headers of range-v3.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/trend/history_append.hpp>
#include <assay/trend/measurement.hpp>

#include <algorithm>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Which number stands for a series' repeats.
enum class repeat_rule { best, mean };

struct record_options {
    repeat_rule take = repeat_rule::best;
    std::vector<std::string> higher_is_better{};  ///< Series whose best value is their highest.
};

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

}  // namespace detail::trend

/// Creates the file if need be, and adds a column for each new series. The report has a row for each series recorded
/// and one for each measurement left out. Throws, with the history untouched, if nothing is usable.
inline summary record_measurements(const std::filesystem::path& history_file, std::string_view label,
                                   std::span<const measurement> measurements, writer_ref writer,
                                   const record_options& options = {}) {
    namespace trend = detail::trend;
    const std::vector<trend::repeats> groups = trend::group_repeats(measurements);
    if (groups.empty()) trend::throw_nothing_to_record(measurements);
    const std::vector<const measurement*> best = trend::best_of_each(groups, options.higher_is_better);
    std::vector<trend::named_number> numbers;
    numbers.reserve(groups.size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
        numbers.push_back({groups[i].series(), options.take == repeat_rule::best ? best[i]->value : groups[i].mean()});
    }
    trend::append_row(history_file, label, numbers);

    writer.begin({.job = "record",
                  .columns = {{"value", column_type::real, "", column_role::headline},
                              {"repeats", column_type::integer, "", column_role::headline},
                              {"source", column_type::text}},
                  .settings = {{"label", label}, {"take", options.take == repeat_rule::best ? "best" : "mean"}}});
    summary totals{.notes = {"added " + std::string(label) + " to " + detail::path_text(history_file)}};
    for (const std::string& name : options.higher_is_better) {
        const auto is_it = [&](const trend::repeats& each) { return detail::same_heading(each.series(), name); };
        if (std::none_of(groups.begin(), groups.end(), is_it))
            totals.warnings.push_back("nothing was recorded for " + detail::in_quotes(name));
    }
    const auto write = [&](const row& next) {
        totals.count(next.verdict);
        writer.write(next);
    };
    for (std::size_t i = 0; i < groups.size(); ++i) {
        write({numbers[i].series,
               verdict::pass,
               numbers[i].added_column ? "new series" : "",
               {numbers[i].number, groups[i].runs.size(), best[i]->source}});
    }
    for (const measurement& each : measurements) {
        if (!trend::is_usable(each)) write(trend::left_out_row(each));
    }
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
