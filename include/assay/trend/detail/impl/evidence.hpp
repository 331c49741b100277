/// The bodies of trend/evidence.hpp.
#pragma once

#include <assay/trend/detail/logs/evidence_files.hpp>
#include <assay/trend/detail/record/repeats.hpp>
#include <assay/trend/evidence.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API std::vector<measurement> write_evidence(std::span<const measurement> measurements,
                                                  const std::filesystem::path& folder,
                                                  const evidence_options& options) {
    namespace trend = detail::trend;
    std::vector<measurement> failures;
    const trend::best_measurements chosen(trend::group_repeats(measurements), options.higher_is_better,
                                          options.lower_is_better);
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
