/// The steps of a measurement: select the source, match it with the dump's paths, judge it, and report.
#pragma once

#include <assay/trace/detail/accuracy_report.hpp>
#include <assay/trace/detail/path_matching.hpp>
#include <assay/trace/trace_options.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

inline std::vector<judged_file> judge_files(selection& selected, const recorded_files& recorded, const ir_dump& dump,
                                            const trace_options& options) {
    std::vector<const source_file*> sources;
    sources.reserve(selected.files().size());
    for (const selected_file& file : selected.files()) sources.push_back(file.source);
    const path_matcher paths(recorded, sources);
    const recorded_file none;
    std::vector<judged_file> judged;
    for (const selected_file& file : selected.files()) {
        const recorded_file* found = paths.match(*file.source);
        if (found != nullptr && options.add_mentioned) selected.add_mentioned(*file.source, found->lines);
        if (file.parts.empty()) continue;
        judged.push_back(judge(file, found != nullptr ? *found : none, dump.mentions.shows_callers));
    }
    return judged;
}

/// An accuracy of 0% or of nothing would mislead, so each of these is an error.
inline void require_something_to_count(const accuracy_report& result, const std::vector<judged_file>& files,
                                       const selection& selected, const ir_dump& dump) {
    std::vector<std::string> recorded;
    recorded.reserve(dump.mentions.files.size());
    for (const auto& [path, lines] : dump.mentions.files) recorded.push_back(path);
    const auto any_file = [&](auto test) { return std::any_of(files.begin(), files.end(), test); };
    if (!files.empty() && !any_file([](const judged_file& file) { return !file.recorded_as.empty(); })) {
        throw error({files.front().source().name}, "no location for this source in " + title_of(dump) +
                                                       ", which names " + listed(recorded) +
                                                       "; if it is one of these, say so with --map RECORDED=LOCAL");
    }
    if (result.accuracy() || any_file([](const judged_file& file) { return !file.unjudged.empty(); })) return;
    std::string problem = "there is nothing to count; in scope: " + result.scope_text();
    if (result.ignored() != 0) problem += ", with " + counted(result.ignored(), "statement") + ", all ignored";
    if (result.ignored() != 0 && !dump.mentions.shows_callers) problem += " or calling lines that this IR cannot show";
    if (!selected.excluded().empty()) problem += "; excluded: " + listed(selected.excluded());
    if (files.empty()) problem += "; the IR names " + listed(recorded);
    throw error(problem);
}

inline summary measure(const ir_dump& dump, const std::vector<source_scope>& scopes, writer_ref writer,
                       const trace_options& options) {
    source_files sources;
    selection selected(sources, scopes, options.excluded_folders);
    const recorded_files recorded(dump.mentions, options);
    if (options.add_mentioned) {
        for (const std::filesystem::path& path : recorded.found_here()) selected.enter(sources.load(path));
    }
    std::vector<judged_file> files = judge_files(selected, recorded, dump, options);
    for (const source_scope& lines : options.excused) {
        excuse(files, sources.load(lines.file), {lines.first_line, lines.last_line});
    }
    const accuracy_report result(dump, files, options);
    require_something_to_count(result, files, selected, dump);
    std::vector<std::string> warnings = selected.warnings();
    for (const std::string& prefix : recorded.unused_mappings()) {
        warnings.push_back("the mapping of " + in_quotes(prefix) + " applies to no recorded path");
    }
    return result.write(writer, selected.excluded(), std::move(warnings));
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
