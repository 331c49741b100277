/// Writes judged statements as a report: a row for each, the accuracy, what was in scope, and the marked source.
#pragma once

#include <assay/trace/detail/report/judging.hpp>
#include <assay/trace/detail/report/rows.hpp>

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

struct finding_words {
    std::string_view state;
    std::string_view reason;
    std::string_view message;
    line_mark mark;
};

constexpr finding_words words_for(finding found) noexcept {
    constexpr std::array<finding_words, 6> words{{
        {"traced", "", "", line_mark::good},
        {"untraced", "", "untraced", line_mark::bad},
        {"ignored", "marker", "ignored", line_mark::muted},
        {"ignored", "excused", "excused", line_mark::muted},
        {"ignored", "call", "a call, which this IR cannot show", line_mark::muted},
        {"ignored", "move", "computes nothing, so optimized IR cannot show it", line_mark::muted},
    }};
    return words[static_cast<std::size_t>(found)];
}

class accuracy_report {
public:
    accuracy_report(const ir_dump& dump, const std::vector<judged_file>& files, const trace_options& options)
        : dump_(&dump), files_(&files), min_accuracy_(options.min_accuracy) {
        for (const judged_file& file : files) {
            statements_ += file.statements.size();
            for (const auto& [line, each] : file.statements) ++counts_[static_cast<std::size_t>(each.found)];
        }
        // More of the dump could only raise the accuracy, unless it is the dump that gives the scope.
        undecided_ = dump.mentions.cut_short && (options.add_mentioned || accuracy() < min_accuracy_);
    }

    /// Unknown when nothing counts.
    [[nodiscard]] std::optional<double> accuracy() const {
        if (countable() == 0) return std::nullopt;
        return static_cast<double>(count(finding::traced)) / static_cast<double>(countable());
    }

    /// "net.py (Gate.construct, Net.construct); ops.py (lines 5-9)"
    [[nodiscard]] std::string scope_text() const {
        std::vector<std::string> described;
        for (const judged_file& file : *files_) {
            std::vector<std::string_view> names;
            names.reserve(file.selected->parts.size());
            for (const auto& [lines, name] : file.selected->parts) names.emplace_back(name);
            described.push_back(file.source().name + " (" + join(names, ", ") + ")");
            const bool moved = !file.recorded_as.empty() && parts_of(file.recorded_as) != file.source().parts;
            if (moved) described.back() += ", recorded as " + file.recorded_as;
        }
        return described.empty() ? "nothing" : join(described, "; ");
    }

    [[nodiscard]] std::size_t ignored() const noexcept { return statements_ - countable(); }

    [[nodiscard]] summary write(writer_ref writer, const std::vector<std::string>& excluded,
                                std::vector<std::string> warnings) const {
        report_header header = header_for(*dump_);
        header.columns.insert(header.columns.end(), {{"scope"}, {"reason"}});
        header.settings.push_back({"min_accuracy", min_accuracy_});
        writer.begin(header);
        summary totals{.fields = fields(), .notes = notes(excluded)};
        totals.warnings = std::move(warnings);
        if (dump_->mentions.cut_short) totals.warnings.push_back(cut_short_warning(*dump_));
        const auto send = [&](const row& next) {
            totals.count(next.verdict);
            writer.write(next);
        };
        if (undecided_) send(cut_short_row());
        for (const judged_file& file : *files_) {
            if (!file.unjudged.empty()) send(changed_row(file));
            for (const auto& [line, each] : file.statements) send(statement_row(file.source(), each));
            add_warnings(file, totals.warnings);
            totals.attachments.push_back({file.source().name, listing(file)});
        }
        writer.end(totals);
        return totals;
    }

private:
    [[nodiscard]] std::size_t count(finding found) const noexcept { return counts_[static_cast<std::size_t>(found)]; }
    [[nodiscard]] std::size_t countable() const noexcept { return count(finding::traced) + count(finding::untraced); }

    [[nodiscard]] row statement_row(const source_file& source, const judged_statement& judged) const {
        const finding_words words = words_for(judged.found);
        row made = line_row(source.name, judged.lines.first, words.state, source.text_of(judged.lines.first));
        const bool fails = judged.found == finding::untraced && !undecided_ && accuracy() < min_accuracy_;
        made.verdict = fails ? verdict::fail : judged.found == finding::traced ? verdict::pass : verdict::skip;
        made.message = words.message;
        if (judged.found == finding::untraced && dump_->mentions.optimized) made.message += " (dead, or folded)";
        // Short reports cut a long name, but wrap a message.
        constexpr std::size_t longest_whole_name = 80;
        if (judged.found == finding::untraced && made.name.size() > longest_whole_name)
            made.message += ": " + made.name;
        made.cells.insert(made.cells.end(), {judged.part, words.reason.empty() ? value() : value(words.reason)});
        return made;
    }

    [[nodiscard]] row cut_short_row() const {
        const std::string name = path_text(dump_->file);
        return {name, verdict::error, "cut short, so the accuracy is not judged; dump it again", {name}};
    }

    static row changed_row(const judged_file& file) {
        return {file.source().name,
                verdict::error,
                "changed since the dump, so not judged: " + listed(file.unjudged) + "; dump it again",
                {file.source().name, file.changes.begin()->first}};
    }

    static void add_warnings(const judged_file& file, std::vector<std::string>& warnings) {
        const source_file& source = file.source();
        if (file.recorded_as.empty()) warnings.push_back(source.name + ": the IR has no location for this source");
        if (file.changes.empty()) return;
        const auto& [line, recorded] = *file.changes.begin();
        const std::string now = line > source.lines.size()     ? "is past the end of the file"
                                : source.text_of(line).empty() ? "is now empty"
                                                               : "is now " + in_quotes(source.text_of(line));
        warnings.push_back(source.name + " has changed since the dump, and differs on " +
                           counted(file.changes.size(), "line") + " that the IR names: line " + std::to_string(line) +
                           (recorded.text.empty() ? " " : " was " + in_quotes(recorded.text) + " and ") + now);
    }

    static annotated_text listing(const judged_file& file) {
        annotated_text text{.listing = true};
        for (const std::string& line : file.source().lines)
            text.lines.push_back({std::to_string(text.lines.size() + 1), line});
        for (const auto& [first, each] : file.statements) {
            for (std::size_t line = first; line <= (std::min)(each.lines.last, text.lines.size()); ++line) {
                text.lines[line - 1].mark = words_for(each.found).mark;
            }
        }
        return text;
    }

    [[nodiscard]] std::vector<field> fields() const {
        std::vector<std::string> scope;
        for (const judged_file& file : *files_) {
            for (const auto& [lines, name] : file.selected->parts) {
                scope.push_back(file.source().name + ":" + std::to_string(lines.first) + ": " + name);
            }
        }
        return {{"accuracy", accuracy()},
                {"statements", statements_},
                {"traced", count(finding::traced)},
                {"untraced", count(finding::untraced)},
                {"ignored", ignored()},
                {"hidden_calls", count(finding::call)},
                {"scope", std::move(scope)},
                {"optimized", dump_->mentions.optimized},
                {"hidden_moves", count(finding::move)}};
    }

    [[nodiscard]] std::vector<std::string> notes(const std::vector<std::string>& excluded) const {
        std::vector<std::string> said;
        if (const auto share = accuracy()) {
            said.push_back("Accuracy " + percent_text(*share) + " (minimum " + percent_text(min_accuracy_) +
                           "): " + count_text(count(finding::traced)) + " of " + counted(countable(), "statement") +
                           " traced" + (ignored() == 0 ? "." : ", and " + count_text(ignored()) + " more ignored."));
        }
        said.push_back("IR: " + title_of(*dump_));
        said.push_back("In scope: " + scope_text());
        if (!excluded.empty()) said.push_back("Excluded: " + listed(excluded));
        if (!dump_->mentions.shows_callers) said.emplace_back(no_callers_note);
        if (count(finding::call) != 0) said.back() += " Left out: " + counted(count(finding::call), "statement") + ".";
        if (dump_->mentions.optimized) said.emplace_back(optimized_note);
        if (count(finding::move) != 0) {
            said.back() += " Left out: " + counted(count(finding::move), "statement") + " like `s = 0` or `return v`.";
        }
        return said;
    }

    const ir_dump* dump_;
    const std::vector<judged_file>* files_;
    double min_accuracy_;
    bool undecided_ = false;
    std::size_t statements_ = 0;
    std::array<std::size_t, 6> counts_{};
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
