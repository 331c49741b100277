/// The bodies of trend/record_run.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/trend/detail/logs/evidence_files.hpp>
#include <assay/trend/detail/record/repeats.hpp>
#include <assay/trend/record_run.hpp>

#include <algorithm>

namespace assay::inline ASSAY_ABI {

namespace detail::trend {

inline std::vector<measurement> measure_sources(const run_results& run) {
    if (run.mindspore && !run.patterns.empty()) throw error("give --preset or --extract, not both");
    const bool from_logs = run.mindspore || !run.patterns.empty();
    if (from_logs ? run.sources.empty() : !run.summary_file.empty() || !run.evidence_folder.empty()) {
        throw error("logs need both --from and one of --extract and --preset");
    }
    if (from_logs && !(run.reports.columns.empty() && run.reports.keys.empty())) {
        throw error("--value and --key are for reports, not logs");
    }
    if (!from_logs) return measure_reports(run.sources, run.reports);
    if (run.mindspore) return measure_logs(run.sources, mindspore_measurer{run.blocks});
    return measure_logs(run.sources, pattern_measurer(run.patterns, run.blocks));
}

}  // namespace detail::trend

ASSAY_API summary record_run(const std::filesystem::path& history_file, std::string_view label, const run_results& run,
                             writer_ref writer, const record_options& options) {
    namespace trend = detail::trend;
    for (const std::filesystem::path& source : run.sources) {
        if (!run.evidence_folder.empty()) trend::require_no_evidence_file(source, run.evidence_folder);
    }
    std::vector<measurement> found = trend::measure_sources(run);
    if (!run.summary_file.empty() && std::any_of(found.begin(), found.end(), trend::is_usable)) {
        trend::require_other_file(run.summary_file, history_file);
        for (const measurement& each : found)
            trend::require_other_file(run.summary_file, detail::path_from_text(each.source));
        write_mindspore_summary(found, output::atomic_file(run.summary_file));
    }
    if (!run.evidence_folder.empty()) {
        trend::require_no_evidence_file(history_file, run.evidence_folder);
        const evidence_options kept{run.excerpt, run.mindspore ? std::optional(run.blocks) : std::nullopt,
                                    options.higher_is_better, options.lower_is_better};
        for (const measurement& failure : write_evidence(found, run.evidence_folder, kept)) found.push_back(failure);
    }
    found.insert(found.begin(), run.values.begin(), run.values.end());
    return record_measurements(history_file, label, found, writer, options);
}

}  // namespace assay::inline ASSAY_ABI
