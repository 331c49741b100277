/// The bodies of write/pretty.hpp.
#pragma once

#include <assay/write/detail/text/short_list.hpp>
#include <assay/write/detail/text/text_table.hpp>
#include <assay/write/pretty.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class pretty_encoder {
public:
    pretty_encoder(output destination, const pretty_options& options)
        : out_(std::move(destination)), options_(options), rows_(options.all ? ~std::size_t{0} : options.height) {
        options_.width = (std::max)(options_.width, narrowest);
    }

    void begin(const report_header& header) { header_ = header; }
    void write(const row& next) { rows_.add(next); }

    void end(const summary& totals) {
        add_opening(totals);
        if (totals.highlight) add_highlight(*totals.highlight);
        add_evidence(totals.attachments, "", true);
        add_table(totals);
        for (const std::string& line : lines_) out_.write(line.substr(0, line.find_last_not_of(' ') + 1) + '\n');
        out_.close();
    }

private:
    enum class style { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };  // ANSI's codes.

    static constexpr std::size_t narrowest = 40;
    static constexpr std::size_t most_evidence_lines = 8;
    static constexpr std::size_t most_message_lines = 4;
    static constexpr std::string_view row_indent = "       ";  // As wide as a verdict and its gap.

    static style style_of(verdict outcome) noexcept {
        return is_failure(outcome) ? style::red : outcome == verdict::pass ? style::green : style::yellow;
    }

    static style style_of(line_mark mark) noexcept {
        constexpr std::array styles{style::plain, style::green, style::red, style::faint};
        return styles[static_cast<std::size_t>(mark)];
    }

    [[nodiscard]] std::string styled(std::string_view text, style look) const {
        if (!options_.color || look == style::plain) return std::string(text);
        return concat({"\x1B[", std::to_string(static_cast<int>(look)), "m", text, "\x1B[0m"});
    }

    /// `lead` stands before the first line, and as many blanks before the others.
    void add_wrapped(std::string lead, std::string_view text, style look = style::plain) {
        const std::size_t indent = display_width(lead);
        const std::size_t room = options_.width - (std::min)(indent, options_.width / 2);
        std::vector<std::string> parts = wrapped(text, room);
        if (!options_.all && parts.size() > most_message_lines) {
            parts.resize(most_message_lines);
            parts.back() = cut_end(parts.back() + " ...", room);
        }
        for (const std::string& part : parts) {
            const std::string shown = options_.all ? part : cut_middle(part, 3 * room);
            lines_.push_back(std::exchange(lead, std::string(indent, ' ')) + styled(shown, look));
        }
    }

    /// Starts at the margin, so line ends are escaped: what follows one could pass for a line of the report.
    void add_sentence(std::string_view text, style look) { add_wrapped("", printable(text), look); }

    void add_opening(const summary& totals) {
        lines_.push_back(styled(outcome_word(totals), style_of(shown_outcome(totals))) + "  " + printable(header_.job) +
                         ": " + to_string(totals));
        if (!header_.tags.empty()) add_sentence(tag_text(header_.tags), style::faint);
        for (const std::string& note : totals.notes) add_sentence(note, style::plain);
        if (!options_.warnings) return;
        for (const std::string& warning : totals.warnings) add_wrapped("warning: ", warning, style::yellow);
    }

    void add_highlight(const highlight& first) {
        lines_.emplace_back();
        add_sentence(first.title + ": " + name_with_keys(first.row, header_.columns), style::bold);
        if (!first.row.message.empty()) add_wrapped("  ", first.row.message);
        add_evidence(first.row.attachments, "  ", false);
    }

    void add_evidence(const std::vector<attachment>& attachments, std::string_view indent, bool titled) {
        for (const attachment& attached : attachments) {
            const annotated_text* evidence = as_evidence(attached);
            if (evidence == nullptr) continue;
            if (titled) {
                lines_.emplace_back();
                add_sentence(attached.title, style::bold);
            }
            add_annotated(evidence->lines, std::string(titled ? "  " : indent));
        }
    }

    void add_annotated(const std::vector<annotated_line>& lines, const std::string& indent) {
        const std::size_t shown = options_.all ? lines.size() : (std::min)(lines.size(), most_evidence_lines);
        const std::size_t margin = label_margin(lines, shown);
        for (std::size_t i = 0; i < shown; ++i) {
            std::string text = lines[i].text;
            std::replace(text.begin(), text.end(), '\t', ' ');
            add_wrapped(indent + padded(printable(lines[i].label), margin), text, style_of(lines[i].mark));
        }
        if (shown < lines.size()) add_remainder(indent, lines.size() - shown, "more line");
    }

    void add_remainder(const std::string& indent, std::size_t count, std::string_view noun) {
        lines_.push_back(indent + styled(counted(count, noun) + "; --all lists them", style::faint));
    }

    /// Tries fewer and fewer rows until the report fits the screen.
    void add_table(const summary& totals) {
        const std::size_t before = lines_.size();
        const std::size_t fewest = totals.highlight && totals.failed + totals.errors < 2 ? 1 : 3;
        for (std::size_t count = options_.all ? rows_.seen() : options_.height;; --count) {
            const std::vector<const row*> chosen = rows_.choose(count);
            if (chosen.empty()) return;
            add_rows(chosen, totals.highlight && !options_.all);
            if (chosen.size() < rows_.seen()) add_remainder("", rows_.seen() - chosen.size(), "more row");
            if (options_.all || lines_.size() < options_.height || count <= fewest) return;
            lines_.resize(before);
        }
    }

    /// Below a highlight the table is `terse`: a message gets lines of its own only if its row has no headline number.
    void add_rows(const std::vector<const row*>& chosen, bool terse) {
        const std::size_t room = options_.width - row_indent.size();
        const text_table table(brief_table(header_.columns, chosen),
                               options_.all ? std::nullopt : std::optional(room + 2));
        lines_.emplace_back();
        lines_.push_back(std::string(row_indent) + styled(trim(table.heading()), style::faint));
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            const row& next = *chosen[i];
            const std::string message = printable(next.message);
            const bool beside = table.width() + display_width(message) <= room;
            lines_.push_back(styled(padded(to_string(next.verdict), row_indent.size()), style_of(next.verdict)) +
                             table.row_line(i) + (beside ? message : ""));
            const bool quiet = next.verdict == verdict::pass ? !options_.all : terse && has_headline(next);
            if (quiet) continue;
            if (!beside && !message.empty()) add_wrapped(std::string(row_indent) + "  ", next.message);
            add_evidence(next.attachments, std::string(row_indent) + "  ", false);
        }
    }

    [[nodiscard]] bool has_headline(const row& next) const {
        for (std::size_t i = 0; i < header_.columns.size(); ++i) {
            if (header_.columns[i].role == column_role::headline && next.cell(i).number()) return true;
        }
        return false;
    }

    output out_;
    pretty_options options_;
    report_header header_;
    short_list rows_;
    std::vector<std::string> lines_;
};

}  // namespace detail

ASSAY_API pretty_writer::pretty_writer(output destination, const pretty_options& options)
    : any_writer(detail::pretty_encoder(std::move(destination), options)) {}

ASSAY_API std::string diagnostic_line(std::string_view severity, std::string_view text) {
    return detail::concat({"assay: ", severity, ": ", detail::printable(text), "\n"});
}

}  // namespace assay::inline ASSAY_ABI
