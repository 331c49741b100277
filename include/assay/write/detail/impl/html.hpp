/// The bodies of write/html.hpp.
#pragma once

#include <assay/write/detail/html/error_plot.hpp>
#include <assay/write/detail/html/figures.hpp>
#include <assay/write/detail/html/ratio_plot.hpp>
#include <assay/write/detail/html/script.hpp>
#include <assay/write/detail/html/sections.hpp>
#include <assay/write/detail/html/style.hpp>
#include <assay/write/detail/text/json_text.hpp>
#include <assay/write/html.hpp>

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class html_encoder {
public:
    html_encoder(output destination, const html_options& options) : out_(std::move(destination)), options_(options) {}

    void begin(const report_header& header) {
        header_ = header;
        errors_.emplace(header, options_.error_plot);
        ratios_.emplace(header, options_.ratio_plot);
        out_.write(html::page_head(header, html::style));
        std::string text;
        append_json_array(json_object(text).key("columns"), header.columns, append_column);
        out_.write(R"(<script type="application/json" id="data">)");
        write_data(text + ", \"rows\": [");
    }

    void write(const row& next) {
        errors_->add(next);
        ratios_->add(next);
        for (const attachment& attached : next.attachments) {
            if (html::is_listing(attached)) listings_.push_back(attached);
        }
        tally& kind = tallies_[is_failure(next.verdict) ? 0 : 1];
        if (kind.listed < options_.max_rows) list(next, kind);
        ++seen_;
    }

    void end(const summary& totals) {
        out_.write("]}</script>\n</head>\n<body>\n" + html::banner(header_, totals) + "<main>\n");
        if (totals.highlight) out_.write(html::highlight_card(*totals.highlight, header_));
        const std::string plots =
            errors_->figures(totals.highlight) + ratios_->figure() + html::figures(totals.attachments, &header_.axis);
        if (!plots.empty()) out_.write("<section class=\"card\">" + plots + "</section>\n");
        write_gallery(totals.highlight);
        write_listings(totals);
        out_.write(html::table_section(listed(), seen_) + html::facts_section(header_, totals));
        out_.write("</main>\n<script>" + std::string(html::script) + "</script>\n</body>\n</html>\n");
        out_.close();
    }

private:
    static constexpr std::size_t most_cards = 12;

    struct card {
        std::string name;
        verdict outcome;
        std::string body;
        bool narrow;
    };

    struct tally {
        std::size_t listed = 0;
        std::size_t drawn = 0;
        std::vector<card> cards;
    };

    static void append_column(std::string& out, const column& described) {
        json_object object(out);
        object.add("name", printable(described.name));
        object.add("heading", printable(brief_heading(described)));
        object.add("seconds", value(seconds_per(described.unit))).add("numeric", is_numeric(described));
        object.add("role", column_role_names[static_cast<std::size_t>(described.role)]).close();
    }

    /// Lists, and integers that a browser would round, go as text.
    static void append_cell(std::string& out, const value& cell) {
        const bool exact = cell.get_if<double>() != nullptr || (cell.number() && std::abs(*cell.number()) < 9e15);
        if (exact || !cell.known()) return json_appender{out}(cell);
        append_json_string(out, printable(to_string(cell), "\n"));
    }

    [[nodiscard]] std::size_t listed() const noexcept { return tallies_[0].listed + tallies_[1].listed; }

    /// Escapes "<", the only character that could end the script element around the data.
    void write_data(std::string_view json) {
        for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos; json.remove_prefix(at + 1)) {
            out_.write(json.substr(0, at));
            out_.write("\\u003C");
        }
        out_.write(json);
    }

    void list(const row& next, tally& kind) {
        const bool drawn = kind.drawn < options_.max_drawn_rows;
        const std::string figures = html::figures(next.attachments, drawn ? &header_.axis : nullptr);
        const bool has_picture = contains(figures, "<svg");
        if (has_picture) ++kind.drawn;
        if (kind.cards.size() < most_cards && (has_picture || (is_failure(next.verdict) && !figures.empty()))) {
            kind.cards.push_back({name_with_keys(next, header_.columns), next.verdict, html::message(next) + figures,
                                  next.attachments.size() == 1 && html::is_short_series(next.attachments.front())});
        }
        std::string text = listed() == 0 ? "\n" : ",\n";
        json_object object(text);
        object.add("at", seen_).add("name", printable(next.name)).add("verdict", to_string(next.verdict));
        object.add("message", printable(next.message, "\n"));
        if (!figures.empty()) object.add("figures", figures);
        append_json_array(object.key("cells"), next.cells, append_cell);
        object.close();
        write_data(text);
        ++kind.listed;
    }

    /// The first rows with something to show, failures first. Below a highlight, they start folded.
    void write_gallery(const std::optional<highlight>& first) {
        const std::string above = first ? name_with_keys(first->row, header_.columns) : "";
        std::string cards;
        std::size_t count = 0;
        for (const tally& kind : tallies_) {
            for (const card& each : kind.cards) {
                if ((first && each.name == above) || ++count > most_cards) continue;
                cards.append("<details class=\"card").append(each.narrow ? "\"" : " wide\"");
                cards.append(first ? "" : " open").append("><summary>");
                cards += html::badge(each.outcome) + html::escaped(each.name) + "</summary>" + each.body;
                cards += "</details>\n";
            }
        }
        if (!cards.empty()) out_.write("<section class=\"gallery\">" + cards + "</section>\n");
    }

    void write_listings(const summary& totals) {
        for (const attachment& attached : totals.attachments) {
            if (html::is_listing(attached)) listings_.push_back(attached);
        }
        for (const attachment& each : listings_) out_.write(html::listing(each, listings_.size() == 1));
    }

    output out_;
    html_options options_;
    report_header header_;
    std::optional<chart::error_plot> errors_;
    std::optional<chart::ratio_plot> ratios_;
    std::array<tally, 2> tallies_;  // Failures, then the other rows.
    std::vector<attachment> listings_;
    std::size_t seen_ = 0;
};

}  // namespace detail

ASSAY_API html_writer::html_writer(output destination, const html_options& options)
    : any_writer(detail::html_encoder(std::move(destination), options)) {}

}  // namespace assay::inline ASSAY_ABI
