/// Measures which source statements reached a compiler's IR.
///
///     const assay::ir_dump dump = assay::read_ir("graphs", {.phase = "validate"});
///     assay::measure_trace(dump, {assay::parse_scope("net.py::Net")}, assay::pretty_writer(std::cout));
///
/// A statement is traced when a location, at any call depth, starts on one of its lines. The accuracy is the traced
/// share of the statements that are not ignored. Standard library only.
#pragma once

#include <assay/trace/accuracy_report.hpp>
#include <assay/trace/path_matching.hpp>
#include <assay/trace/read.hpp>
#include <assay/trace/scope.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct trace_options {
    double min_accuracy = 1;  ///< Below it, untraced statements fail; otherwise they are skipped.
    /// Files under these folders add no statements, though their classes' sub-cells do.
    std::vector<std::string> excluded_folders{"mindspore/nn", "mindspore/ops", "mindspore/train"};
    std::vector<path_mapping>
        path_mappings{};                  ///< Without one, a recorded path is the file whose path ends most alike.
    std::vector<source_scope> excused{};  ///< Lines that may be untraced.
    bool add_mentioned = false;           ///< Also take every function that the IR mentions into scope.
};

namespace detail::trace {

inline std::vector<judged_file> judge_files(selection& selected, const path_matcher& paths, const ir_dump& dump,
                                            const trace_options& options) {
    std::vector<const source_file*> sources;
    for (const selected_file& file : selected.files()) sources.push_back(file.source);
    const recorded_file none;
    std::vector<judged_file> judged;
    for (const selected_file& file : selected.files()) {
        const recorded_file* found = paths.match(*file.source, sources);
        if (found != nullptr && options.add_mentioned) selected.add_mentioned(*file.source, found->lines);
        if (!file.parts.empty())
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

}  // namespace detail::trace

/// Writes a row for each statement in scope, and one error row for each file that has changed since the dump.
/// Throws, before it writes anything, for an unknown or ambiguous scope and when there is nothing to count.
inline summary measure_trace(const ir_dump& dump, const std::vector<source_scope>& scopes, writer_ref writer,
                             const trace_options& options = {}) {
    namespace trace = detail::trace;
    if (!detail::is_finite(options.min_accuracy) || options.min_accuracy < 0 || options.min_accuracy > 1) {
        throw error("the minimum accuracy must be from 0 to 1, not " + detail::exact_text(options.min_accuracy));
    }
    trace::source_files sources;
    trace::selection selected(sources, scopes, options.excluded_folders);
    const trace::path_matcher paths(dump.mentions, options.path_mappings, options.excluded_folders);
    if (options.add_mentioned) {
        for (const std::filesystem::path& path : paths.local_files()) selected.enter(sources.load(path));
    }
    std::vector<trace::judged_file> files = trace::judge_files(selected, paths, dump, options);
    for (const source_scope& lines : options.excused) {
        trace::excuse(files, sources.load(lines.file), {lines.first_line, lines.last_line});
    }
    const trace::accuracy_report result(dump, files, options.min_accuracy);
    trace::require_something_to_count(result, files, selected, dump);
    return result.write(writer, selected.excluded());
}

}  // namespace assay::inline ASSAY_ABI
