/// The bodies of trace/measure.hpp.
#pragma once

#include <assay/trace/detail/report/accuracy_report.hpp>
#include <assay/trace/detail/scope/path_matching.hpp>
#include <assay/trace/measure.hpp>

#include <algorithm>
#include <string>

namespace assay::inline ASSAY_ABI {

namespace detail::trace {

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
        judged.push_back(judge(file, found != nullptr ? *found : none, dump.mentions));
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
    if (result.ignored() != 0 && dump.mentions.optimized)
        problem += " or moves of values that optimized IR cannot show";
    if (!selected.excluded().empty()) problem += "; excluded: " + listed(selected.excluded());
    if (files.empty()) problem += "; the IR names " + listed(recorded);
    throw error(problem);
}

}  // namespace detail::trace

ASSAY_API summary measure_trace(const ir_dump& dump, const std::vector<source_scope>& scopes, writer_ref writer,
                                const trace_options& options) {
    using namespace detail::trace;
    if (!detail::is_finite(options.min_accuracy) || options.min_accuracy < 0 || options.min_accuracy > 1) {
        throw error("the minimum accuracy must be from 0 to 1, not " + detail::exact_text(options.min_accuracy));
    }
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
        warnings.push_back("the mapping of " + detail::in_quotes(prefix) + " applies to no recorded path");
    }
    return result.write(writer, selected.excluded(), std::move(warnings));
}

ASSAY_API void refuse_source_as_output(const std::filesystem::path& output) {
    using namespace detail::trace;
    if (language_of(identity_of(output)) == language::other) return;
    throw error({detail::path_text(output)}, "this is a source file, so it cannot also be an output");
}

}  // namespace assay::inline ASSAY_ABI
