/// The report as the JSON that the page's script reads. It is written in pieces, as the rows come.
#pragma once

#include <assay/core/report.hpp>
#include <assay/io/detail/text/date_text.hpp>
#include <assay/write/detail/html/plotted_columns.hpp>
#include <assay/write/detail/text/json_text.hpp>
#include <assay/write/detail/text/row_text.hpp>
#include <assay/write/html_options.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::html {

class page_data {
public:
    page_data(const report_header& header, const html_options& options) : plotted_(header, options.error_plot) {
        const std::vector<std::string>& labels = header.axis.labels;
        if (is_time_heading(header.axis.name) && std::all_of(labels.begin(), labels.end(), is_unix_time))
            unix_times_ = labels;
        std::sort(unix_times_.begin(), unix_times_.end());

        const ratio_plot_columns& ratios = options.ratio_plot;
        json_object object(opening_);
        append_json_array(object.key("columns"), header.columns, append_column);
        plotted_.append_to(object.key("plotted"));
        object.add("ratioColumns", columns_named(header, {ratios.ratio, ratios.low, ratios.high}));
        object.add("threshold", value(find_field(header.settings, ratios.threshold).number()));
        object.key("rows") += '[';
    }

    [[nodiscard]] const std::string& opening() const noexcept { return opening_; }

    /// `figures` is markup. `lacks_pictures` says that the row has some which are not among them.
    [[nodiscard]] std::string listed_row(const row& next, const std::string& figures, bool lacks_pictures) {
        std::string text = listed_++ == 0 ? "\n" : ",\n";
        json_object object(text);
        add_row(object, next);
        object.add("at", seen_++);
        if (!figures.empty()) object.add("figures", figures);
        if (lacks_pictures) object.add("lacksPictures", true);
        object.close();
        return text;
    }

    void add_unlisted_row(const row& next) { unlisted_.add(next, seen_++, plotted_); }

    [[nodiscard]] std::string closing(const summary& totals) {
        const row* first = totals.highlight ? &totals.highlight->row : nullptr;
        std::string text = "],\n\"unlisted\": ";
        unlisted_.append_group(text, first, plotted_);
        json_object object(text += ",\n\"summary\": ");
        object.add("isFiltered", seen_ < totals.total());
        object.add("notCompared", value(find_field(totals.fields, "not_compared").number()));
        if (first != nullptr) {
            json_object inner(object.add("highlightTitle", printable(totals.highlight->title)).key("highlight"));
            add_row(inner, *first);
            inner.close();
        }
        object.close();
        return text + "}";
    }

    [[nodiscard]] std::size_t listed() const noexcept { return listed_; }
    [[nodiscard]] std::size_t seen() const noexcept { return seen_; }

private:
    static void append_column(std::string& out, const column& described) {
        json_object object(out);
        object.add("name", printable(described.name)).add("heading", printable(brief_heading(described)));
        object.add("seconds", value(seconds_per(described.unit))).add("numeric", is_numeric(described));
        object.add("role", column_role_names[static_cast<std::size_t>(described.role)]);
        object.add("hint", column_hint_names[static_cast<std::size_t>(described.hint)]).close();
    }

    void add_row(json_object& object, const row& next) const {
        object.add("name", printable(next.name)).add("verdict", to_string(next.verdict));
        object.add("message", printable(next.message, "\n"));
        append_json_array(object.key("cells"), next.cells,
                          [this](std::string& out, const value& cell) { append_cell(out, cell); });
    }

    /// Lists, and integers that a browser would round, go as text.
    void append_cell(std::string& out, const value& cell) const {
        const bool exact = cell.get_if<double>() != nullptr || (cell.number() && std::abs(*cell.number()) < 9e15);
        if (exact || !cell.known()) return json_appender{out}(cell);
        append_json_string(out, printable(to_string(unix_times_.empty() ? cell : with_dates(cell)), "\n"));
    }

    /// A cell that names a place on the report's axis reads as the charts label it.
    [[nodiscard]] value with_dates(const value& cell) const {
        const auto as_date = [&](const std::string& text) {
            return std::binary_search(unix_times_.begin(), unix_times_.end(), text) ? unix_time_text(text) + " UTC"
                                                                                    : text;
        };
        if (const auto* text = cell.get_if<std::string>()) return as_date(*text);
        const auto* texts = cell.get_if<std::vector<std::string>>();
        if (texts == nullptr) return cell;
        std::vector<std::string> dates(texts->size());
        std::transform(texts->begin(), texts->end(), dates.begin(), as_date);
        return dates;
    }

    plotted_columns plotted_;
    unlisted_points unlisted_;
    std::vector<std::string> unix_times_;  // The axis' labels, sorted, if they are such.
    std::string opening_;
    std::size_t listed_ = 0;
    std::size_t seen_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::html
