/// The bodies of write/markdown.hpp.
#pragma once

#include <assay/write/detail/text/brief_table.hpp>
#include <assay/write/detail/text/markdown_text.hpp>
#include <assay/write/detail/text/short_list.hpp>
#include <assay/write/markdown.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class markdown_encoder {
public:
    markdown_encoder(output destination, const markdown_options& options)
        : out_(std::move(destination)), options_(options), rows_(options.all ? ~std::size_t{0} : options.max_rows) {}

    void begin(const report_header& header) { header_ = header; }
    void write(const row& next) { rows_.add(next); }

    void end(const summary& totals) {
        const std::string top = opening(totals);
        std::size_t count = options_.all ? rows_.seen() : options_.max_rows;
        const std::size_t failures = totals.failed + totals.errors;
        if (!options_.all && failures != 0 && rows_.seen() > most_unfolded) count = (std::min)(count, failures);
        std::string rest = table_and_evidence(count, totals);
        while (!options_.all && count != 0 && top.size() + rest.size() > options_.max_bytes) {
            rest = table_and_evidence(count = count * 3 / 4, totals);
        }
        out_.write(top + rest);
        out_.close();
    }

private:
    static constexpr std::size_t longest_text = 500;
    static constexpr std::size_t most_lines = 12;
    static constexpr std::size_t most_unfolded = 20;

    [[nodiscard]] std::string cut(std::string_view text) const {
        return options_.all ? std::string(text) : cut_middle(text, longest_text);
    }

    [[nodiscard]] std::string escaped(std::string_view text) const { return markdown_text(cut(text)); }

    [[nodiscard]] std::size_t lines_shown(std::size_t count) const noexcept {
        return options_.all ? count : (std::min)(count, most_lines);
    }

    [[nodiscard]] std::string opening(const summary& totals) const {
        std::string text =
            "### " + std::string(outcome_word(totals)) + " " + escaped(header_.job) + ": " + to_string(totals) + "\n";
        if (!header_.tags.empty()) text += "\n" + escaped(tag_text(header_.tags)) + "\n";
        if (const auto& first = totals.highlight) {
            text +=
                "\n**" + escaped(first->title) + ":** " + escaped(name_with_keys(first->row, header_.columns)) + "\n";
            if (!first->row.message.empty()) text += "\n> " + escaped(first->row.message) + "\n";
            text += evidence(first->row.attachments, "");
        }
        const std::string items = list(totals.notes, "") + list(totals.warnings, "**Warning:** ");
        return text + (items.empty() ? "" : "\n") + items + evidence(totals.attachments, "");
    }

    [[nodiscard]] std::string list(const std::vector<std::string>& items, const std::string& lead) const {
        const std::size_t shown = lines_shown(items.size());
        std::string text;
        for (std::size_t i = 0; i < shown; ++i) text += "- " + lead + escaped(items[i]) + "\n";
        return shown == items.size() ? text : text + "- and " + count_text(items.size() - shown) + " more\n";
    }

    [[nodiscard]] std::string evidence(const std::vector<attachment>& attachments, const std::string& owner) const {
        std::string text;
        for (const attachment& attached : attachments) {
            const annotated_text* found = as_evidence(attached);
            if (found == nullptr) continue;
            const std::string title = owner + (owner.empty() || attached.title.empty() ? "" : ": ") + attached.title;
            if (!title.empty()) text += "\n" + escaped(title) + "\n";
            text += "\n" + markdown_code_block(marked_lines(found->lines), "diff");
        }
        return text;
    }

    /// As a diff, which is the one way to colour lines in a comment.
    [[nodiscard]] std::string marked_lines(const std::vector<annotated_line>& lines) const {
        const std::size_t shown = lines_shown(lines.size());
        const std::size_t margin = label_margin(lines, shown);
        std::string text;
        for (std::size_t i = 0; i < shown; ++i) {
            text += lines[i].mark == line_mark::bad ? "- " : lines[i].mark == line_mark::good ? "+ " : "  ";
            text += padded(printable(cut(lines[i].label)), margin);
            text += printable(cut(lines[i].text), "\t") + "\n";
        }
        return shown == lines.size() ? text : text + "  " + counted(lines.size() - shown, "more line") + "\n";
    }

    [[nodiscard]] std::string table_and_evidence(std::size_t count, const summary& totals) const {
        const std::vector<const row*> chosen = rows_.choose(count);
        std::string text = chosen.empty() ? "" : table(chosen);
        if (chosen.size() < rows_.seen()) {
            text += "\n" + counted(rows_.seen() - chosen.size(), "more row") + " not shown.\n";
        }
        const std::string above = totals.highlight ? name_with_keys(totals.highlight->row, header_.columns) : "";
        for (const row* each : chosen) {
            const std::string name = name_with_keys(*each, header_.columns);
            if (is_failure(each->verdict) && name != above) text += evidence(each->attachments, name);
        }
        if (chosen.size() <= most_unfolded) return text;
        return "\n<details><summary>" + counted(chosen.size(), "row") + "</summary>\n" + text + "\n</details>\n";
    }

    [[nodiscard]] std::string table(const std::vector<const row*>& chosen) const {
        std::vector<brief_column> columns = brief_table(header_.columns, chosen);
        if (std::any_of(chosen.begin(), chosen.end(), [](const row* each) { return !each->message.empty(); })) {
            columns.push_back({"message"});
            for (const row* each : chosen) columns.back().cells.push_back(each->message);
        }
        std::string text = "\n| verdict |";
        for (const auto& each : columns) text += " " + escaped(each.heading) + " |";
        text += "\n|---|";
        for (const auto& each : columns) text += each.numeric ? "--:|" : "---|";
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            const std::string_view stress = is_failure(chosen[i]->verdict) ? "**" : "";
            text.append("\n| ").append(stress).append(to_string(chosen[i]->verdict)).append(stress).append(" |");
            for (const auto& each : columns) text += " " + escaped(each.cells[i]) + " |";
        }
        return text + "\n";
    }

    output out_;
    markdown_options options_;
    report_header header_;
    short_list rows_;
};

}  // namespace detail

ASSAY_API markdown_writer::markdown_writer(output destination, const markdown_options& options)
    : any_writer(detail::markdown_encoder(std::move(destination), options)) {}

}  // namespace assay::inline ASSAY_ABI
