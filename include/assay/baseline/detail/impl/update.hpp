/// The bodies of baseline/update.hpp.
#pragma once

#include <assay/baseline/detail/cases/case_selection.hpp>
#include <assay/baseline/update.hpp>
#include <assay/io/detail/files/replacement.hpp>

#include <optional>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail::baseline {

/// Without patterns, the lines that hold something. A crash may leave a file of zero bytes, which has none.
inline std::size_t count_selected(const rereadable_file& log, const check_case& selecting) {
    const auto is_filler = [](char c) { return c == '\0' || is_blank(c); };
    std::size_t count = 0;
    for (case_selection lines(log, selecting, log_comma::unknown, true); lines.advance();) {
        const std::string_view text = lines.line().text;
        if (!selecting.patterns.empty() || skip_while(text, 0, is_filler) != text.size()) ++count;
    }
    return count;
}

/// A baseline that is absent or cannot be read is no reason to refuse a new one.
inline std::optional<std::size_t> count_in_old(const std::filesystem::path& baseline, const check_case& selecting) {
    try {
        return count_selected(rereadable_file(baseline), selecting);
    } catch (const error&) {
        return std::nullopt;
    }
}

inline void add_update_row(const rereadable_file& log, const std::filesystem::path& baseline,
                           const check_case& selecting, report& done) {
    const std::size_t count = count_selected(log, selecting);
    const std::optional<std::size_t> before = count_in_old(baseline, selecting);
    row made{selecting.name, verdict::pass, "", {before, count}};
    if (count == 0) {
        made.verdict = verdict::fail;
        made.message = "it selects no line of the log";
    } else if (before && count < *before) {
        done.summary.warnings.push_back(in_quotes(selecting.name) + " has " + counted(count, "line") +
                                        " where the old baseline has " + count_text(*before) +
                                        ": was the log cut short?");
    }
    done.summary.count(made.verdict);
    done.rows.push_back(std::move(made));
}

/// Whether there is a baseline to replace. Throws if `path` is something that must not be replaced.
inline bool holds_baseline(const std::filesystem::path& path) {
    std::error_code absent;
    const std::filesystem::file_status old = std::filesystem::status(path, absent);
    if (absent) return false;
    if (!std::filesystem::is_regular_file(old)) throw error({path_text(path)}, "a baseline must be a regular file");
    return true;
}

inline void warn_if_shared(const std::filesystem::path& path, const std::vector<std::string>& axes, summary& totals) {
    const std::string name = path_text(path);
    if (!axes.empty()) {
        totals.warnings.push_back(name + " is shared with other platforms: it also serves any other " +
                                  join(axes, " or ") + " that has no baseline of its own");
    } else if (std::error_code absent; std::filesystem::is_symlink(path, absent)) {
        totals.warnings.push_back(name + " is a link, so the file that changed may be shared with other platforms");
    }
}

}  // namespace detail::baseline

ASSAY_API summary update_baseline(const std::filesystem::path& log, const update_target& target,
                                  const check_rules& rules, writer_ref writer) {
    using namespace detail::baseline;
    const std::string name = detail::path_text(target.path);
    const bool replaces = holds_baseline(target.path);
    const rereadable_file fresh(log);
    report done{check_header(log, target.path), {}, {.warnings = rules.warnings}};
    for (const check_case& each : rules.cases) add_update_row(fresh, target.path, each, done);
    if (rules.cases.empty()) {
        add_update_row(fresh, target.path, {"all lines"}, done);
        if (!rules.file.empty()) done.summary.warnings.push_back(rules.file + " has no test cases");
    }

    const bool accepted = done.summary.failed == 0;
    std::optional<detail::replacement> stored;
    if (accepted) {
        fresh.copy_to(stored.emplace(target.path).content());
        stored->content().sync();  // A full disk shows now, before any report says that the baseline was replaced.
        warn_if_shared(target.path, target.shared_axes, done.summary);
    }
    done.summary.notes.push_back((!accepted ? "Refused to update " : replaces ? "Replaced " : "Created ") + name);
    done.summary.fields = {{"baseline", name}, {"updated", accepted}};
    write_report(done, writer);
    if (stored) stored->commit_to_disk();
    return done.summary;
}

}  // namespace assay::inline ASSAY_ABI
