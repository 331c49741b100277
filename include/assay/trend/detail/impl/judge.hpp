/// The bodies of trend/judge.hpp: judges the series of a history in parallel, and reports them in order.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/results/detail/table/direction.hpp>
#include <assay/trend/detail/history/history_table.hpp>
#include <assay/trend/detail/history/series_names.hpp>
#include <assay/trend/detail/judge/label_order.hpp>
#include <assay/trend/detail/judge/selection.hpp>
#include <assay/trend/detail/judge/series_row.hpp>
#include <assay/trend/judge.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

class history_judge {
public:
    history_judge(const history& runs, const trend_options& options, std::span<const std::string> other_series)
        : runs_(runs), options_(options) {
        if (!is_finite(options.threshold) || options.threshold < 0) throw error("the threshold must be from 0 up");
        require_a_value_for_each_label(runs);
        choose_rows();
        check_order();
        apply_options(other_series);
    }

    summary run(writer_ref writer, detector_ref detect, bool own_detector) {
        for (series_settings& each : settings_) each.levels_decide = own_detector;
        writer.begin(header());
        std::vector<std::string> suspects;
        std::vector<std::string> fallen_scores;
        std::vector<std::string> zeroed;
        parallel_in_order(
            runs_.series.size(), options_.threads, [&](std::size_t i) { return judge(i, detect); },
            [&](std::size_t i, const judged_series& judged) {
                totals_.count(judged.made.verdict);
                if (judged.suspect) suspects.push_back(judged.made.name);
                if (judged.improved && settings_[i].may_be_score) fallen_scores.push_back(judged.made.name);
                if (judged.fell_to_zero) zeroed.push_back(judged.made.name);
                writer.write(judged.made);
                if (options_.progress) options_.progress(i + 1, runs_.series.size());
            });
        totals_.fields = {{"suspect", suspects.size()}};
        totals_.notes = {counted(rows_.end - rows_.first, "row") + ", from " + label_text(runs_, rows_.first) + " to " +
                         label_text(runs_, rows_.end - 1)};
        if (!rates_.empty()) totals_.notes.push_back("Higher is better, going by the name: " + first_few(rates_));
        if (!suspects.empty() && !options_.fail_on_suspect)
            totals_.warnings.push_back("suspect: " + first_few(suspects));
        if (!fallen_scores.empty()) {
            totals_.warnings.push_back("a fall was taken for an improvement in " + first_few(fallen_scores) +
                                       "; give --higher-is-better or --lower-is-better");
        }
        if (!zeroed.empty())
            totals_.warnings.push_back("fell to 0, which may mean that nothing was measured: " + first_few(zeroed));
        writer.end(totals_);
        return totals_;
    }

private:
    struct judged_series {
        row made;
        bool suspect;
        bool improved;
        bool fell_to_zero;
    };

    void choose_rows() {
        rows_ = {options_.since.empty() ? 0 : rows_labelled(runs_, options_.since).first,
                 options_.until.empty() ? runs_.labels.size() : rows_labelled(runs_, options_.until).end};
        rows_.first = (std::min)(rows_.first, rows_.end);
        if (options_.last != 0 && options_.last < rows_.end - rows_.first) rows_.first = rows_.end - options_.last;
        const auto has_values = [&](const history_series& each) {
            const auto values = chosen(each.values);
            return std::any_of(values.begin(), values.end(), [](double cell) { return is_finite(cell); });
        };
        if (std::none_of(runs_.series.begin(), runs_.series.end(), has_values)) {
            const bool whole = rows_.end - rows_.first == runs_.labels.size();
            throw error({runs_.source}, whole ? "the history holds no value" : "the rows chosen hold no value");
        }
        run_of_row_ = number_runs(runs_.labels, rows_.end);
    }

    template <class Item>
    [[nodiscard]] std::span<const Item> chosen(const std::vector<Item>& by_row) const {
        return std::span(by_row).subspan(rows_.first, rows_.end - rows_.first);
    }

    void check_order() {
        const label_order order(runs_.labels);
        if (order.is_newest_first()) {
            throw error({runs_.source}, "the rows run from newest to oldest; sort them so that the newest is last");
        }
        if (ends_in_words(runs_.labels)) {
            const std::string& last = runs_.labels.back();
            if (last.empty())
                throw error({runs_.source}, "the last row has no date; give it one, or remove it if it is a summary");
            totals_.warnings.push_back(in_quotes(last) +
                                       " is no date, yet is judged as the newest run; remove it if it is a summary");
        }
        if (const auto at = order.first_earlier_date) {
            totals_.warnings.push_back(runs_.labels[*at] + " follows " + runs_.labels[*at - 1] +
                                       "; rows are judged in the order in which they stand");
        }
    }

    void apply_options(std::span<const std::string> other_series) {
        auto names = runs_.series | ranges::views::transform(&history_series::name) | ranges::to_vector;
        names.insert(names.end(), other_series.begin(), other_series.end());
        settings_.assign(names.size(), {.limit = {options_.threshold}, .fail_on_suspect = options_.fail_on_suspect});
        series_index index(names);
        std::vector<std::optional<bool>> chosen_directions(names.size());
        for (const bool higher : {true, false}) {
            for (const std::string& name :
                 index.rejoined(higher ? options_.higher_is_better : options_.lower_is_better)) {
                std::optional<bool>& direction = chosen_directions[index.require(name, runs_.source)];
                direction = results::chosen_direction(higher || direction == true, !higher);
            }
        }
        for (std::size_t i = 0; i < runs_.series.size(); ++i) {
            bool& higher = settings_[i].limit.higher_is_better;
            higher = chosen_directions[i] ? *chosen_directions[i] : results::more_is_better_in_series(names[i]);
            if (higher && !chosen_directions[i]) rates_.push_back(names[i]);
            settings_[i].may_be_score = !higher && !chosen_directions[i] && !names[i].ends_with(results::lower_mark) &&
                                        results::heading_words(names[i]).may_be_score();
        }
        for (const accepted_change& change : options_.accepted) {
            std::size_t& accepted_row = settings_[index.require(change.series, runs_.source)].accepted_row;
            const std::size_t found = rows_labelled(runs_, change.label).first;
            if (found == runs_.labels.size()) {
                throw error({runs_.source}, "cannot accept a change at " + change.label + ", after the newest row");
            }
            if (found < rows_.end) accepted_row = (std::max)(accepted_row, found);
        }
    }

    [[nodiscard]] report_header header() const {
        const auto labels = chosen(runs_.labels);
        return {.job = "trend",
                .columns = trend_columns(),
                .settings = {{"threshold", options_.threshold}, {"first_row", rows_.first}},
                .axis = {runs_.label_name, {labels.begin(), labels.end()}},
                .subject = runs_.source};
    }

    /// A series that stopped before the rows chosen is known by its last value.
    [[nodiscard]] std::size_t first_row_of(const history_series& own) const noexcept {
        std::size_t end = rows_.end;
        while (end != 0 && !is_finite(own.values[end - 1])) --end;
        return end == 0 ? rows_.first : (std::min)(rows_.first, end - 1);
    }

    [[nodiscard]] judged_series judge(std::size_t index, detector_ref detect) const {
        const history_series& own = runs_.series[index];
        const observations seen(own.values, first_row_of(own), rows_.end);
        const std::vector<std::size_t> change_points =
            seen.values.empty() ? std::vector<std::size_t>() : detect(seen.values);
        const auto values = chosen(own.values);
        series line{.values = {values.begin(), values.end()}, .unit = options_.unit};
        std::size_t previous = 0;
        for (const std::size_t at : change_points) {
            if (at <= std::exchange(previous, at) || at >= seen.values.size()) {
                throw error("change points must rise, and lie between the first value and the last");
            }
            line.marks.push_back(static_cast<std::int64_t>(seen.rows[at] - rows_.first));
        }
        const series_row described(runs_, seen, change_points, run_of_row_, settings_[index]);
        judged_series judged{described.make(own.name), described.is_suspect(), described.improved(),
                             described.fell_to_zero()};
        judged.made.attachments.push_back({own.name, std::move(line)});
        return judged;
    }

    static std::string first_few(std::span<const std::string> names) {
        constexpr std::size_t most_named = 8;
        if (names.size() <= most_named) return join(names, ", ");
        return join(names.first(most_named), ", ") + " and " + count_text(names.size() - most_named) + " more";
    }

    const history& runs_;
    const trend_options& options_;
    row_range rows_;
    std::vector<std::size_t> run_of_row_;
    std::vector<series_settings> settings_;
    std::vector<std::string> rates_;
    summary totals_;
};

ASSAY_API summary judge_series(const history& runs, writer_ref writer, const trend_options& options,
                               detector_ref detect, std::span<const std::string> other_series, bool own_detector) {
    return history_judge(runs, options, other_series).run(writer, detect, own_detector);
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
