/// Keeps, of each series' best log, what explains its time.
///
///     const auto failures = assay::write_evidence(tonight, "reports");  // writes reports/bert.excerpt.txt
#pragma once

#include <assay/trend/detail/evidence_files.hpp>
#include <assay/trend/excerpt.hpp>
#include <assay/trend/measure_logs.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct evidence_options {
    excerpt_options excerpt{};
    std::optional<log_reduction> phases{};  ///< Also write the phases of MindSpore's profile.
    std::vector<std::string> higher_is_better{};
};

/// Writes SERIES.excerpt.txt and, if asked, SERIES.phases.csv into `folder`, which it creates. Returns a measurement
/// with the verdict `error` for each series where that failed, so that recording can go on and report it.
[[nodiscard]] inline std::vector<measurement> write_evidence(std::span<const measurement> measurements,
                                                             const std::filesystem::path& folder,
                                                             const evidence_options& options = {}) {
    namespace trend = detail::trend;
    std::vector<measurement> failures;
    const trend::best_measurements chosen(trend::group_repeats(measurements), options.higher_is_better);
    for (const measurement* best : chosen.by_group) {
        const std::filesystem::path log = detail::path_from_text(best->source);
        const auto target = [&](std::string_view ending) {
            return folder / detail::path_from_text(trend::file_name_for(best->series, ending));
        };
        try {
            trend::create_folder(folder);
            trend::write_excerpt_file(log, target(trend::excerpt_ending), options.excerpt);
            if (options.phases) trend::write_phases_file(log, target(trend::phases_ending), *options.phases);
        } catch (const error& problem) {
            failures.push_back(trend::unreadable(best->source, problem));
        }
    }
    return failures;
}

}  // namespace assay::inline ASSAY_ABI
