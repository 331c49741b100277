/// Appends one run's measurements to a CSV history.
///
///     const std::vector<assay::measurement> tonight{{"bert", 120.9}, {"resnet", 9.4}};
///     assay::record_measurements("times.csv", "2024-03-07", tonight, assay::pretty_writer(std::cout));
///
/// Any number of processes may do so at once, and one that is killed leaves the history whole. POSIX only; needs the
/// headers of range-v3.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/trend/detail/pending_run.hpp>
#include <assay/trend/detail/record_report.hpp>
#include <assay/trend/measurement.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Which number stands for a series' repeats.
enum class repeat_reduction { best, mean };

struct record_options {
    repeat_reduction keep = repeat_reduction::best;
    std::vector<std::string> higher_is_better{};  ///< Series whose best value is their highest.
};

/// Creates the file if need be, and adds a column for each new series. The report has a row for each series recorded
/// and one for each measurement left out. Whenever it throws, also from `writer`, the history is as it was.
inline summary record_measurements(const std::filesystem::path& history_file, std::string_view label,
                                   std::span<const measurement> measurements, writer_ref writer,
                                   const record_options& options = {}) {
    namespace trend = detail::trend;
    const std::vector<trend::repeats> groups = trend::group_repeats(measurements);
    if (groups.empty()) trend::throw_nothing_to_record(measurements);
    const trend::best_measurements best(groups, options.higher_is_better);
    const bool mean = options.keep == repeat_reduction::mean;
    trend::new_run run{std::string(label), {}};
    for (std::size_t i = 0; i < groups.size(); ++i) {
        run.numbers.push_back({groups[i].series(), mean ? groups[i].mean() : best.by_group[i]->value});
    }

    trend::pending_run pending(history_file, std::move(run));
    const trend::record_report told{
        detail::path_text(history_file), mean ? "mean" : "best", measurements, groups, best, pending.run()};
    try {
        summary totals = told.write(writer);
        pending.commit();
        return totals;
    } catch (const error& problem) {
        throw trend::with_nothing_recorded(problem);
    }
}

}  // namespace assay::inline ASSAY_ABI
