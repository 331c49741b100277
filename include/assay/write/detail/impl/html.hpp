/// The bodies of write/html.hpp.
#pragma once

#include <assay/write/detail/html/figures.hpp>
#include <assay/write/detail/html/page_data.hpp>
#include <assay/write/detail/html/script.hpp>
#include <assay/write/detail/html/sections.hpp>
#include <assay/write/detail/html/style.hpp>
#include <assay/write/html.hpp>

#include <algorithm>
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
        out_.write(html::page_head(header, html::style) + R"(<script type="application/json" id="data">)");
        write_data(data_.emplace(header, options_).opening());
    }

    void write(const row& next) {
        for (const attachment& attached : next.attachments) {
            if (html::is_listing(attached)) listings_.push_back(attached);
        }
        tally& kind = tallies_[is_failure(next.verdict) ? 0 : 1];
        kind.listed < options_.max_rows ? list(next, kind) : data_->add_unlisted_row(next);
    }

    void end(const summary& totals) {
        write_data(data_->closing(totals));
        out_.write("</script>\n</head>\n<body>\n" + html::banner(header_, totals, data_->listed(), data_->seen()));
        out_.write("<main>\n");
        if (totals.highlight) out_.write(html::highlight_card(*totals.highlight, header_));
        out_.write("<div id=\"views\"></div>\n");
        const std::string figures = html::figures(html::without_excerpts(totals.attachments), &header_.axis);
        if (!figures.empty()) out_.write("<section class=\"card\">" + figures + "</section>\n");
        write_gallery(totals.highlight);
        write_listings(totals);
        out_.write(html::table_section);
        out_.write(html::facts_section(header_, totals) + "</main>\n<script>");
        for (const std::string_view part : html::script_parts) out_.write(part);
        out_.write("</script>\n</body>\n</html>\n");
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

    /// Escapes "<", the only character that could end the script element around the data.
    void write_data(std::string_view json) {
        for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos; json.remove_prefix(at + 1)) {
            out_.write(json.substr(0, at));
            out_.write("\\u003C");
        }
        out_.write(json);
    }

    void list(const row& next, tally& kind) {
        const bool has_picture = std::any_of(next.attachments.begin(), next.attachments.end(), html::is_picture);
        const bool drawn = has_picture && kind.drawn < options_.max_drawn_rows;
        const std::string figures = html::figures(next.attachments, drawn ? &header_.axis : nullptr);
        kind.drawn += drawn ? 1U : 0U;
        const bool deserves_card = drawn || (is_failure(next.verdict) && !figures.empty());
        with_figures_ += deserves_card || has_picture ? 1U : 0U;
        if (deserves_card && kind.cards.size() < most_cards) {
            kind.cards.push_back({name_with_keys(next, header_.columns), next.verdict, html::message(next) + figures,
                                  next.attachments.size() == 1 && html::is_short_series(next.attachments.front())});
        }
        write_data(data_->listed_row(next, figures, has_picture && !drawn));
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
        if (cards.empty()) return;
        if (with_figures_ > most_cards + (first ? 1 : 0)) {
            cards += "<p class=\"note wide\">These are the first of " + count_text(with_figures_) +
                     " rows that have more to show. Open the others in the table.</p>";
        }
        out_.write("<section class=\"gallery\">" + cards + "</section>\n");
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
    std::optional<html::page_data> data_;
    std::array<tally, 2> tallies_;  // Failures, then the other rows.
    std::vector<attachment> listings_;
    std::size_t with_figures_ = 0;
};

}  // namespace detail

ASSAY_API html_writer::html_writer(output destination, const html_options& options)
    : any_writer(detail::html_encoder(std::move(destination), options)) {}

}  // namespace assay::inline ASSAY_ABI
