/// The bodies of profile/cutlass.hpp.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/profile/cutlass.hpp>
#include <assay/results/detail/cutlass/headings.hpp>

#include <cstdlib>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API cutlass_flags parse_cutlass_flags(int argc, const char* const* argv) {
    cutlass_flags flags;
#if !defined(_WIN32)
    const char* no_color = std::getenv("NO_COLOR");
    flags.color = ::isatty(STDOUT_FILENO) == 1 && (no_color == nullptr || *no_color == '\0');
#endif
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
        if (name == "--tags") flags.tags = detail::results::parse_cutlass_tags(given);
        if (name == "--verbose") flags.verbose = on;
        if (name == "--sort-results" || name == "--sort-results-flops-per-byte") flags.sort_by_flops_per_byte = on;
        if (name == "--sort-results-flops-per-sec") flags.sort_by_flops_per_second = on;
    }
    return flags;
}

ASSAY_API profile_report cutlass_report(const cutlass_flags& flags, profile_options options, std::ostream& console) {
    namespace heading = detail::results::heading;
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
