/// A stand-in for CUTLASS's PerformanceReport: its flags, file names and layouts.
///
///     assay::profile_report report =
///         assay::cutlass_report(assay::parse_cutlass_flags(argc, argv), {.kinds = {{"gemm", {{"m"}, {"n"}}}}},
///         std::cout);
///
/// Standard library only.
#pragma once

#include <assay/profile/cutlass_writers.hpp>
#include <assay/profile/profile_report.hpp>

#include <cstdlib>
#include <ostream>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct cutlass_flags {
    cutlass_files files{};                  ///< --output, --junit-output
    bool append = false;                    ///< --append
    std::vector<tag> tags{};                ///< --tags=name:value,name:value
    bool verbose = true;                    ///< --verbose
    bool sort_by_flops_per_byte = false;    ///< --sort-results, --sort-results-flops-per-byte; ascending
    bool sort_by_flops_per_second = false;  ///< --sort-results-flops-per-sec; descending
    bool color = false;
};

namespace detail::profile {

inline bool standard_output_takes_color() {
#if defined(_WIN32)
    return false;
#else
    const char* refused = std::getenv("NO_COLOR");
    return ::isatty(STDOUT_FILENO) == 1 && (refused == nullptr || *refused == '\0');
#endif
}

}  // namespace detail::profile

/// Picks the report's flags out of a command line, and leaves the others to the profiler. It turns colour on if
/// standard output is a terminal and NO_COLOR is not set.
inline cutlass_flags parse_cutlass_flags(int argc, const char* const* argv) {
    cutlass_flags flags{.color = detail::profile::standard_output_takes_color()};
    for (int i = 1; i < argc; ++i) {
        const std::string_view argument = argv[i];
        const std::string_view name = argument.substr(0, argument.find('='));
        const std::string_view given = argument.substr((std::min)(argument.size(), name.size() + 1));
        const bool on = given != "0" && given != "false";
        if ((name == "--output" || name == "--junit-output") && name == argument) {
            throw error(std::string(name).append(" takes its path as ").append(name).append("=PATH"));
        }
        if (name == "--output") flags.files.output = given;
        if (name == "--junit-output") flags.files.junit_output = given;
        if (name == "--append") flags.append = on;
        if (name == "--tags") flags.tags = detail::profile::parse_cutlass_tags(given);
        if (name == "--verbose") flags.verbose = on;
        if (name == "--sort-results" || name == "--sort-results-flops-per-byte") flags.sort_by_flops_per_byte = on;
        if (name == "--sort-results-flops-per-sec") flags.sort_by_flops_per_second = on;
    }
    return flags;
}

/// A report with the writers that `flags` ask for, and a file for each of the kinds in `options`. More writers can
/// be added to it. `console` must outlive it.
inline profile_report cutlass_report(const cutlass_flags& flags, profile_options options, std::ostream& console) {
    namespace heading = detail::profile::heading;
    options.tags.insert(options.tags.end(), flags.tags.begin(), flags.tags.end());
    if (flags.sort_by_flops_per_second) options.sort.push_back({std::string(heading::throughput), true});
    if (flags.sort_by_flops_per_byte) options.sort.push_back({std::string(heading::intensity)});
    options.append = options.append || flags.append;
    options.file_per_kind = true;

    profile_report report(std::move(options));
    if (!flags.files.output.empty()) report.add_file<cutlass_csv_writer>(flags.files.csv_path());
    if (!flags.files.junit_output.empty()) report.add_file<cutlass_junit_writer>(flags.files.junit_path());
    if (flags.verbose) {
        report.add_monitor(cutlass_block_writer(console, {flags.color}));
        report.add_writer(cutlass_closing_writer(console, flags.files));
    }
    return report;
}

}  // namespace assay::inline ASSAY_ABI
