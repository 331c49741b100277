/// Makes a fresh log the baseline, all at once or not at all. Standard library only.
///
///     const auto target = assay::choose_update_target("tests/mnist", {{"device", "gpu"}});
///     assay::update_baseline("run.log", target, rules, assay::pretty_writer(std::cout));
#pragma once

#include <assay/baseline/case_selection.hpp>
#include <assay/baseline/naming.hpp>
#include <assay/core/writer.hpp>
#include <assay/io/replacement.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct update_target {
    std::filesystem::path path{};
    std::vector<std::string> shared_axes{};  ///< Those that the run has and the existing file's name leaves open.
};

/// The baseline that a check of `run` would read; if there is none, a new one.
template <baseline_naming Naming = dotted_naming>
update_target choose_update_target(const std::filesystem::path& folder, const platform& run,
                                   const Naming& naming = {}) {
    const auto existing = find_baseline(folder, run, naming);
    if (!existing) return {folder / detail::path_from_text(naming.new_name(run))};
    update_target target{*existing};
    const platform served = naming.parse(detail::path_text(existing->filename())).value_or(run);
    for (const std::string& name : naming.axis_names()) {
        if (run.contains(name) && !run.at(name).empty() && !served.contains(name)) target.shared_axes.push_back(name);
    }
    return target;
}

namespace detail::baseline {

inline row count_selected(const rereadable_file& log, const check_case& selecting) {
    std::size_t count = 0;
    for (case_selection lines(log, selecting); lines.advance();) {
        if (count != 0 || !selecting.patterns.empty() || !trim(lines.line().text).empty()) ++count;
    }
    if (count != 0) return {selecting.name, verdict::pass, "", {value(), count}};
    return {selecting.name, verdict::fail, "it selects no line of the log", {value(), count}};
}

inline void store_baseline(const rereadable_file& log, const update_target& target, summary& totals) {
    const std::string name = path_text(target.path);
    std::error_code absent;
    const std::filesystem::file_status old = std::filesystem::status(target.path, absent);
    if (!absent && !std::filesystem::is_regular_file(old)) throw error({name}, "a baseline must be a regular file");
    replacement stored(target.path);
    copy_bytes(file::open(log.path()), stored.content());
    stored.content().sync();
    stored.commit();
    totals.notes.push_back((absent ? "Created " : "Replaced ") + name);
    if (!target.shared_axes.empty()) {
        totals.warnings.push_back(name + " is shared with other platforms: it also serves any other " +
                                  join(target.shared_axes, " or ") + " that has no baseline of its own");
    } else if (std::filesystem::is_symlink(target.path, absent)) {
        totals.warnings.push_back(name + " is a link, so the file that changed may be shared with other platforms");
    }
}

}  // namespace detail::baseline

/// Compares nothing. A case that selects no line of `log` fails, and the baseline then stays as it was. With no cases,
/// only a blank log is refused.
inline summary update_baseline(const std::filesystem::path& log, const update_target& target, const check_rules& rules,
                               writer_ref writer) {
    using namespace detail::baseline;
    const rereadable_file fresh(log);
    report done{check_header(log, target.path), {}, {.warnings = rules.warnings}};
    for (const check_case& each : rules.cases) done.rows.push_back(count_selected(fresh, each));
    if (rules.cases.empty()) done.rows.push_back(count_selected(fresh, {"all lines"}));
    for (const row& each : done.rows) done.summary.count(each.verdict);

    const bool accepted = done.summary.failed == 0;
    if (accepted) {
        store_baseline(fresh, target, done.summary);
    } else {
        done.summary.notes.push_back("Refused to update " + detail::path_text(target.path));
    }
    done.summary.fields = {{"baseline", detail::path_text(target.path)}, {"updated", accepted}};
    write_report(done, writer);
    return done.summary;
}

}  // namespace assay::inline ASSAY_ABI
