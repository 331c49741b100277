/// Reads Google Benchmark's JSON and CSV. Each repetition is a row, with its times in nanoseconds.
#pragma once

#include <assay/io/detail/json/json_value.hpp>
#include <assay/results/detail/csv/csv_cells.hpp>

#include <map>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

struct google_entry {
    location where{};
    result_record record{};  ///< The name and verdict, and every column other than those below.
    std::string run_name{};
    std::string statistic{};  ///< "mean", "stddev" and so on; empty for a repetition.
    bool statistic_is_guessed = false;
    value iterations{};
    std::optional<double> real_time{};
    std::optional<double> cpu_time{};
    std::string unit{};

    /// CSV and old JSON mark a statistic only by the ending of its name.
    void guess_statistic() {
        const std::string& name = record.row.name;
        const std::size_t cut = name.rfind('_');
        if (cut == std::string::npos ||
            !is_one_of_ignoring_case(name.substr(cut + 1), {"mean", "median", "stddev", "cv", "BigO", "RMS"}))
            return;
        run_name = name.substr(0, cut);
        statistic = name.substr(cut + 1);
        statistic_is_guessed = true;
    }

    [[nodiscard]] value in_nanoseconds(std::optional<double> time) const {
        if (!time || record.row.verdict != verdict::pass) return {};
        const auto known = time_unit_named(unit.empty() ? "ns" : unit);
        if (!known) throw error(where, "expected s, ms, us or ns for time_unit, found " + in_quotes(unit));
        return convert_time(*time, *known, "ns");
    }
};

/// Statistics say nothing new beside their repetitions. Where a file has them alone, they make one row.
class google_entries {
public:
    explicit google_entries(result_table& table) : table_(table) {}

    void add(google_entry entry) {
        if (entry.statistic.empty()) {
            repeated_.insert(entry.record.row.name);
            add_row(entry, nullptr);
        } else if (!is_one_of_ignoring_case(entry.statistic, {"BigO", "RMS"}) ||
                   (entry.statistic_is_guessed && entry.iterations.number() > 0)) {
            if (repeated_.contains(entry.run_name) && !entry.statistic_is_guessed) return;
            const auto [found, is_new] = run_positions_.try_emplace(entry.run_name, runs_.size());
            (is_new ? runs_.emplace_back() : runs_[found->second]).push_back(std::move(entry));
        }
    }

    void finish() {
        for (std::vector<google_entry>& run : runs_) {
            google_entry* mean = find(run, "mean");
            const google_entry* spread = find(run, "stddev");
            // A benchmark may well be called BM_mean, but hardly beside one called BM_stddev.
            if (mean == nullptr || (mean->statistic_is_guessed && spread == nullptr)) {
                for (google_entry& each : run) add_row(each, nullptr);
            } else if (!repeated_.contains(mean->run_name)) {
                mean->record.row.name = mean->run_name;
                add_row(*mean, spread);
            }
        }
    }

private:
    static google_entry* find(std::vector<google_entry>& run, std::string_view statistic) {
        const auto found =
            std::find_if(run.begin(), run.end(), [&](auto& each) { return each.statistic == statistic; });
        return found != run.end() ? &*found : nullptr;
    }

    void add_row(google_entry& entry, const google_entry* spread) {
        result_record record{{entry.record.row.name, entry.record.row.verdict, entry.record.row.message}};
        record.set(spread != nullptr ? count_column(open_column("runs")) : open_column("iterations"), entry.iterations);
        record.set(time_column("real_time", "ns"), entry.in_nanoseconds(entry.real_time));
        record.set(real_column("cpu_time", "ns"), entry.in_nanoseconds(entry.cpu_time));
        record.columns.back().role = column_role::headline;
        if (spread != nullptr) {
            record.set(spread_column("real_time_stddev", "ns", "real_time"), spread->in_nanoseconds(spread->real_time));
            record.set(spread_column("cpu_time_stddev", "ns", "cpu_time"), spread->in_nanoseconds(spread->cpu_time));
        }
        record.set(open_column("time_unit"), "ns");
        for (std::size_t i = 0; i < entry.record.columns.size(); ++i) {
            input_column& counter = entry.record.columns[i];
            if (is_one_of(counter.name, {"runs", "iterations", "real_time", "cpu_time", "real_time_stddev",
                                         "cpu_time_stddev", "time_unit"})) {
                counter.name.insert(0, "counter.");
            }
            record.set(std::move(counter), std::move(entry.record.row.cells[i]));
        }
        table_.add(std::move(record), entry.where);
    }

    result_table& table_;
    std::unordered_set<std::string> repeated_;
    std::map<std::string, std::size_t> run_positions_;
    std::vector<std::vector<google_entry>> runs_;
};

inline bool is_google_entry(const json_value& json) {
    const auto is_own_key = [](const json_value& member) {
        return is_one_of(member.key, {"run_type", "real_time", "cpu_time", "error_occurred", "cpu_coefficient", "rms"});
    };
    return json.find("name") != nullptr && std::any_of(json.children.begin(), json.children.end(), is_own_key);
}

/// A counter may have the name of one of the entry's own members. It then comes second.
inline google_entry google_entry_from_json(const json_value& json) {
    const auto own = [&](std::string_view name) {
        const auto found =
            std::find_if(json.children.begin(), json.children.end(), [&](auto& each) { return each.key == name; });
        return found != json.children.end() ? &*found : nullptr;
    };
    const auto text_of = [&](std::string_view name) {
        const json_value* member = own(name);
        const bool is_counter = member != nullptr && member->is(json_kind::number) && name != "iterations";
        return member != nullptr && !is_counter ? member->text : std::string();
    };
    google_entry entry{.where = json.where(),
                       .record = {{own("name")->as_string()}},
                       .run_name = text_of("run_name"),
                       .statistic = text_of("aggregate_name"),
                       .iterations = lossless_value(text_of("iterations")),
                       .unit = text_of("time_unit")};
    row& result = entry.record.row;
    if (text_of("skipped") == "true") result.verdict = verdict::skip;
    if (text_of("error_occurred") == "true") result.verdict = verdict::fail;
    result.message = text_of("error_message") + text_of("skip_message");
    for (const json_value& member : json.children) {
        const std::string& key = member.key;
        if (is_one_of(key, {"iterations", "real_time", "cpu_time"}) && own(key) != &member) {
            entry.record.set(real_column(key), member.as_real());  // A user's counter of that name.
            continue;
        }
        if (key == "real_time" || key == "cpu_time") {
            (key == "real_time" ? entry.real_time : entry.cpu_time) = member.as_real();
        } else if ((key == "label" || key == "threads") && own(key) == &member) {
            entry.record.set(open_column(key), lossless_value(member.text));
        } else if (member.is(json_kind::number) &&
                   !is_one_of(key, {"threads", "iterations", "repetitions", "repetition_index", "family_index",
                                    "per_family_instance_index"})) {
            entry.record.set(real_column(key), member.as_real());
        }
    }
    if (entry.statistic.empty() && is_one_of(text_of("run_type"), {"", "aggregate"})) entry.guess_statistic();
    if (entry.run_name.empty()) entry.run_name = result.name;
    return entry;
}

/// assay's own CSV of these results has no error_occurred, and is read as any other.
inline bool is_google_benchmark_header(const csv_reader::record& cells) {
    return find_heading(cells, "name") && find_heading(cells, "real_time") && find_heading(cells, "time_unit") &&
           find_heading(cells, "error_occurred");
}

inline google_entry google_entry_from_csv(const csv_cells& cells, const std::vector<std::string>& headings) {
    const csv_reader::record& record = cells.csv.cells();
    google_entry entry{cells.where()};
    row& result = entry.record.row;
    for (std::size_t i = 0; i < record.size() && i < headings.size(); ++i) {
        const auto is = [&](std::string_view name) { return same_heading(headings[i], name); };
        const std::string_view text = cell_text(record[i]);
        if (text.empty()) continue;
        if (is("name") || is("error_message")) {
            (is("name") ? result.name : result.message) = text;
        } else if (is("real_time") || is("cpu_time")) {
            (is("real_time") ? entry.real_time : entry.cpu_time) = cells.at(i, real_column(headings[i])).number();
        } else if (is("iterations")) {
            entry.iterations = cells.at(i, open_column(headings[i]));
        } else if (is("time_unit")) {
            entry.unit = text;
        } else if (is("error_occurred")) {
            result.verdict = equal_ignoring_case(text, "true") ? verdict::fail : verdict::skip;
        } else {
            entry.record.set(open_column(headings[i]), cells.at(i, open_column(headings[i])));
        }
    }
    if (result.verdict == verdict::skip && entry.real_time) result.verdict = verdict::pass;
    // A row that did not run has no cells for the counters.
    constexpr std::size_t fixed_columns = 10;
    if (result.verdict == verdict::pass || record.size() != fixed_columns) cells.require_count(headings.size());
    entry.guess_statistic();
    return entry;
}

/// `csv` stands on the header.
inline void read_google_benchmark_csv(csv_reader& csv, result_table& table) {
    const std::vector<std::string> headings = trimmed_cells(csv);
    require_usable(headings, csv.where());
    google_entries entries(table);
    while (csv.next()) entries.add(google_entry_from_csv({csv}, headings));
    entries.finish();
}

}  // namespace assay::inline ASSAY_ABI::detail::results
