/// Gives each statement in scope its state, unless the source is no longer the one that was compiled.
#pragma once

#include <assay/trace/detail/scope/recorded_files.hpp>
#include <assay/trace/detail/scope/selection.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// The last four are ignored: they stay out of the accuracy.
enum class finding { traced, untraced, marked, excused, call, move };

struct judged_statement {
    line_span lines{};
    finding found = finding::untraced;
    std::string_view part{};
};

struct judged_file {
    const selected_file* selected = nullptr;
    std::string recorded_as{};                             // Empty when the dump does not name the file.
    std::map<std::size_t, judged_statement> statements{};  // By first line.
    ir_mentions::by_line changes{};                        // The mentions that no longer fit the file.
    std::vector<std::string> unjudged{};                   // The parts that those changes put in doubt.

    [[nodiscard]] const source_file& source() const noexcept { return *selected->source; }
};

/// Comments do not count, so that a line may get its marker after the dump.
inline bool still_fits(const source_file& source, std::size_t line, const ir_mention& recorded) {
    const auto code_of = [](std::string_view text) { return trim(text.substr(0, text.find('#'))); };
    const std::string_view now = source.text_of(line);
    if (!recorded.text.empty()) return code_of(recorded.text) == code_of(now);
    return !now.empty() && !now.starts_with(source.written_in == language::python ? "#" : "//");
}

/// Whether the lines may have moved: the file has changed, and no quoted line shows that they did not.
inline bool is_in_doubt(line_span lines, const ir_mentions::by_line& mentions, const ir_mentions::by_line& changes) {
    if (changes.empty()) return false;
    return mentions_any(changes, lines) ||
           std::all_of(mentions.lower_bound(lines.first), mentions.upper_bound(lines.last),
                       [](const auto& each) { return each.second.text.empty(); });
}

/// Whether `callee` is a function of this file that would have left its operations on its own lines, and left none.
inline bool left_nothing(const source_file& source, std::string_view callee, const ir_mentions::by_line& mentions) {
    const std::size_t index = source.member(nowhere, callee);
    if (index == nowhere) return false;
    const definition& called = source.definitions[index];
    return !called.is_class && !called.has_callees && !mentions_any(mentions, called.lines);
}

inline finding judge(const statement& next, const source_file& source, const ir_mentions::by_line& mentions,
                     const ir_mentions& dump) {
    if (next.marked) return finding::marked;
    if (mentions_any(mentions, next.lines)) return finding::traced;
    if (dump.optimized && next.only_moves) return finding::move;
    const auto lost = [&](const std::string& callee) { return left_nothing(source, callee, mentions); };
    return dump.shows_callers || std::all_of(next.callees.begin(), next.callees.end(), lost) ? finding::untraced
                                                                                             : finding::call;
}

inline judged_file judge(const selected_file& selected, const recorded_file& in_dump, const ir_mentions& dump) {
    const ir_mentions::by_line& mentions = in_dump.lines;
    const source_file& source = *selected.source;
    judged_file judged{&selected, in_dump.name};
    for (const auto& [line, recorded] : mentions) {
        if (!still_fits(source, line, recorded)) judged.changes.emplace(line, recorded);
    }
    for (const auto& [ends, name] : selected.parts) {
        const line_span part{ends.first, ends.second};
        if (is_in_doubt(part, mentions, judged.changes)) {
            judged.unjudged.push_back(name);
            continue;
        }
        auto next = std::partition_point(source.statements.begin(), source.statements.end(),
                                         [&](const statement& each) { return each.lines.last < part.first; });
        for (; next != source.statements.end() && next->lines.first <= part.last; ++next) {
            judged.statements[next->lines.first] = {next->lines, judge(*next, source, mentions, dump), name};
        }
    }
    return judged;
}

/// Throws if `lines` holds no statement in scope: an excuse must not outlive its line unnoticed.
inline void excuse(std::vector<judged_file>& files, const source_file& source, line_span lines) {
    bool used = false;
    for (judged_file& file : files) {
        if (&file.source() != &source) continue;
        used = used || !file.unjudged.empty();
        for (auto& [first, each] : file.statements) {
            if (each.lines.last < lines.first || first > lines.last) continue;
            used = true;
            if (each.found == finding::untraced) each.found = finding::excused;
        }
    }
    if (!used) throw error({source.name, lines.first}, "there is no statement in scope to excuse; give FILE:LINE");
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
