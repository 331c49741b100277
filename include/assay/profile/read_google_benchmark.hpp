/// Reads Google Benchmark's JSON and CSV. Each repetition is a row, with its times in nanoseconds.
#pragma once

#include <assay/io/json_value.hpp>
#include <assay/profile/csv_cells.hpp>

#include <map>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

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
        if (cut == std::string::npos || !is_one_of(name.substr(cut + 1), "mean median stddev cv BigO RMS")) return;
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
        } else if (!is_one_of(entry.statistic, "BigO RMS") ||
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
        record.set(open_column(spread != nullptr ? "runs" : "iterations"), entry.iterations);
        record.set(time_column("real_time", "ns"), entry.in_nanoseconds(entry.real_time));
        record.set(real_column("cpu_time", "ns"), entry.in_nanoseconds(entry.cpu_time));
        record.columns.back().role = column_role::headline;
        if (spread != nullptr) {
            record.set(real_column("real_time_stddev", "ns"), spread->in_nanoseconds(spread->real_time));
            record.set(real_column("cpu_time_stddev", "ns"), spread->in_nanoseconds(spread->cpu_time));
        }
        record.set(open_column("time_unit"), "ns");
        for (std::size_t i = 0; i < entry.record.columns.size(); ++i) {
            record.set(std::move(entry.record.columns[i]), std::move(entry.record.row.cells[i]));
        }
        table_.add(std::move(record), entry.where);
    }

    result_table& table_;
    std::unordered_set<std::string> repeated_;
    std::map<std::string, std::size_t> run_positions_;
    std::vector<std::vector<google_entry>> runs_;
};

inline google_entry google_entry_from_json(const json_value& json) {
    google_entry entry{json.where(), {{json.at("name").as_string()}}};
    row& result = entry.record.row;
    for (const json_value& member : json.children) {
        const std::string& key = member.key;
        if (key == "real_time" || key == "cpu_time") {
            (key == "real_time" ? entry.real_time : entry.cpu_time) = member.as_real();
        } else if (key == "iterations") {
            entry.iterations = lossless_value(member.text);
        } else if (key == "time_unit" || key == "run_name" || key == "aggregate_name") {
            (key == "time_unit" ? entry.unit : key == "run_name" ? entry.run_name : entry.statistic) = member.text;
        } else if (key == "error_occurred" || key == "skipped") {
            if (member.as_boolean()) result.verdict = key == "skipped" ? verdict::skip : verdict::fail;
        } else if (key == "error_message" || key == "skip_message") {
            result.message = member.as_string();
        } else if (key == "label" || key == "threads") {
            entry.record.set(open_column(key), lossless_value(member.text));
        } else if (member.is(json_kind::number) && !key.ends_with("_index") && key != "repetitions") {
            entry.record.set(real_column(key), member.as_real());
        }
    }
    const json_value* run_type = json.find("run_type");
    if (entry.statistic.empty() && (run_type == nullptr || run_type->text == "aggregate")) entry.guess_statistic();
    if (entry.run_name.empty()) entry.run_name = result.name;
    return entry;
}

inline constexpr std::array<std::string_view, 10> google_csv_headings{
    "name",  "iterations",     "real_time",    "cpu_time", "time_unit", "bytes_per_second", "items_per_second",
    "label", "error_occurred", "error_message"};

inline bool is_google_benchmark_header(const csv_reader::record& cells) {
    return cells.size() >= google_csv_headings.size() &&
           std::equal(google_csv_headings.begin(), google_csv_headings.end(), cells.begin(), same_heading);
}

/// `csv` stands on the header.
inline void read_google_benchmark_csv(csv_reader& csv, result_table& table) {
    enum position : std::size_t { name, iterations, real_time, cpu_time, unit, bytes, items, label, failed, message };
    const std::vector<std::string> headings = trimmed_cells(csv);
    const csv_cells cells{csv};
    google_entries entries(table);
    while (csv.next()) {
        const csv_reader::record& record = csv.cells();
        // A row that did not run has no time, and no cells for the counters.
        const bool halted = record.size() > message && !trim(record[failed]).empty() && trim(record[real_time]).empty();
        if (!halted || record.size() != message + 1) cells.require_count(headings.size());
        google_entry entry{csv.where(), {{std::string(record[name])}}};
        if (halted) {
            entry.record.row.verdict =
                equal_ignoring_case(trim(record[failed]), "true") ? verdict::fail : verdict::skip;
            entry.record.row.message = record[message];
        }
        entry.iterations = cells.at(iterations, open_column("iterations"));
        entry.real_time = cells.at(real_time, real_column("real_time")).number();
        entry.cpu_time = cells.at(cpu_time, real_column("cpu_time")).number();
        entry.unit = trim(record[unit]);
        for (std::size_t i = bytes; i < headings.size(); ++i) {
            const input_column described = i == label ? open_column("label") : real_column(headings[i]);
            value cell = i == failed || i == message ? value() : cells.at(i, described);
            if (cell.known()) entry.record.set(described, std::move(cell));
        }
        entry.guess_statistic();
        entries.add(std::move(entry));
    }
    entries.finish();
}

}  // namespace assay::inline ASSAY_ABI::detail::profile
