/// Which columns the plot of errors draws, and its points for the rows that the table has no room for.
#pragma once

#include <assay/core/report.hpp>
#include <assay/write/detail/text/json_text.hpp>
#include <assay/write/html_options.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::html {

using column_indexes = std::vector<std::size_t>;

inline column_indexes columns_named(const report_header& header, const std::vector<std::string>& names) {
    column_indexes found;
    for (const std::string& name : names) {
        if (const auto index = header.find_column(name)) found.push_back(*index);
    }
    return found;
}

inline column_indexes columns_hinted(const report_header& header, column_hint hint) {
    column_indexes found;
    for (std::size_t i = 0; i < header.columns.size(); ++i) {
        if (header.columns[i].hint == hint) found.push_back(i);
    }
    return found;
}

/// Of each list but `groups`, the last cell that a row knows counts. `error` is empty if there is no plot.
struct plotted_columns {
    column_indexes error;
    column_indexes limit;
    column_indexes noise;
    column_indexes position;
    column_indexes panel;
    column_indexes groups;

    plotted_columns(const report_header& header, const error_plot_columns& names)
        : limit(columns_named(header, {names.limit})),
          position(columns_hinted(header, column_hint::position)),
          panel(columns_hinted(header, column_hint::panel)),
          groups(columns_named(header, names.groups)) {
        const auto chosen = header.find_column(names.error);
        if (!chosen || limit.empty()) return;
        // The noise is that of the report's own error, and says nothing of another column that the options chose.
        const bool is_own_error = header.columns[*chosen].hint == column_hint::error;
        error = is_own_error ? columns_hinted(header, column_hint::error) : column_indexes{*chosen};
        if (is_own_error) noise = columns_hinted(header, column_hint::noise);
    }

    void append_to(std::string& out) const {
        json_object object(out);
        object.add("error", error).add("limit", limit).add("noise", noise).add("position", position);
        object.add("panel", panel).add("groups", groups).close();
    }
};

/// With these the highlighted row's group is plotted whole, however late in a long report it comes.
class unlisted_points {
public:
    /// `at` is the row's index in the report.
    void add(const row& next, std::size_t at, const plotted_columns& plotted) {
        if (plotted.error.empty()) return;
        const auto number = [&](const column_indexes& among) {
            return last_known(next, among).number().value_or(quiet_nan);
        };
        const std::string panel = printable(to_string(last_known(next, plotted.panel)));
        groups_[group_of(next, plotted)][panel].push_back({at, next.verdict, number(plotted.position),
                                                           number(plotted.error), number(plotted.limit),
                                                           number(plotted.noise)});
    }

    /// An array of those in the group of `member`, which may be null.
    void append_group(std::string& out, const row* member, const plotted_columns& plotted) {
        out += '[';
        if (member != nullptr) {
            for (const auto& [panel, points] : groups_[group_of(*member, plotted)]) {
                for (const point& each : points) append_point(out.back() == '[' ? out : out += ",\n", each, panel);
            }
        }
        out += ']';
    }

private:
    struct point {
        std::size_t at;
        assay::verdict verdict;
        double position;
        double error;
        double limit;
        double noise;
    };

    static const value& last_known(const row& from, const column_indexes& among) noexcept {
        const auto found =
            std::find_if(among.rbegin(), among.rend(), [&](std::size_t i) { return from.cell(i).known(); });
        return from.cell(found != among.rend() ? *found : from.cells.size());
    }

    static std::string group_of(const row& member, const plotted_columns& plotted) {
        std::string key;
        for (const std::size_t i : plotted.groups) key.append(to_string(member.cell(i))) += '\n';
        return key;
    }

    static void append_point(std::string& out, const point& each, const std::string& panel) {
        json_object object(out);
        object.add("at", each.at).add("verdict", to_string(each.verdict)).add("panel", panel);
        object.add("position", each.position).add("error", each.error).add("limit", each.limit);
        object.add("noise", each.noise).close();
    }

    std::map<std::string, std::map<std::string, std::deque<point>>> groups_;  // By group, then by panel.
};

}  // namespace assay::inline ASSAY_ABI::detail::html
