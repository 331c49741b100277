/// The bodies of testing/run_baseline.hpp.
#pragma once

#include <assay/dump/detail/fingerprint/fingerprint_reader.hpp>
#include <assay/dump/detail/run/run_reading.hpp>
#include <assay/testing/detail/baseline_updates.hpp>
#include <assay/testing/run_baseline.hpp>

#include <string>

namespace assay::inline ASSAY_ABI::detail {

inline report unusable_baseline(const std::filesystem::path& file, const std::string& why) {
    report made{{.job = "compare"}, {{path_text(file.filename()), verdict::error, why}}};
    made.summary.count(verdict::error);
    return made;
}

inline report compare_run_with_file(const dump_run& actual, const std::filesystem::path& file,
                                    const dump_options& options) {
    try {
        static_cast<void>(fingerprint_reader::read(file));  // Apart, so that a missing run is no fault of the baseline.
    } catch (const error& problem) {
        return unusable_baseline(file, std::string("the baseline cannot be used: ") + problem.what());
    }
    report made;
    compare_dumps(actual, dump_run{file}, made, options);
    return made;
}

inline bool has_noise(const report& made) {
    for (std::size_t i = 0; i < made.rows.size(); ++i) {
        if (made.cell(i, "noise").known()) return true;
    }
    return false;
}

/// The report is of the run against its new baseline, or says why there is none.
inline report update_run_baseline(const dump_run& actual, const std::filesystem::path& file,
                                  const dump_options& options) {
    if (options.names.rename)
        throw error("a baseline is written under the run's own names, so not while they are renamed");
    report made;
    if (compare_dumps(actual, actual, made, options).outcome() != verdict::pass) {
        made.summary.notes.emplace_back("No baseline was written, since this run would fail against itself");
        return made;
    }
    make_folder_for(file);
    if (fingerprint(actual, file, made, options).outcome() != verdict::pass) return made;
    made = compare_run_with_file(actual, file, options);
    made.summary.notes.push_back("Wrote the baseline " + full_path_text(file));
    made.summary.fields.push_back({"baseline_written", path_text(file)});
    return made;
}

ASSAY_API summary compare_run_with_baseline(const dump_run& actual, const std::optional<std::filesystem::path>& found,
                                            const std::filesystem::path& own_path, writer_ref writer,
                                            const dump_options& options) {
    if (own_path.extension() != fingerprint_ending)
        throw error({path_text(own_path)}, concat({"the baseline of a run must end in ", fingerprint_ending}));
    require_fit_for_fingerprints(options);
    report made =
        found ? compare_run_with_file(actual, *found, options) : unusable_baseline(own_path, "there is no baseline");
    if (made.summary.outcome() != verdict::pass && baseline_updates_wanted()) {
        const bool loses_noise = options.controls.empty() && has_noise(made);
        made = update_run_baseline(actual, own_path, options);
        if (loses_noise)
            made.summary.warnings.emplace_back("the old baseline had the noise of controls, and this run gave none");
    } else if (made.summary.outcome() != verdict::pass) {
        made.summary.notes.push_back("To accept this result, " + how_to_accept(own_path));
    }
    write_report(made, writer);
    return made.summary;
}

}  // namespace assay::inline ASSAY_ABI::detail
