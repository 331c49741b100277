/// The bodies of trend/measure_reports.hpp: names the series of a report's rows, and takes their numbers.
/// Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/table/csv_reader.hpp>
#include <assay/io/report_reader.hpp>
#include <assay/results/detail/result_file.hpp>
#include <assay/results/detail/table/direction.hpp>
#include <assay/trend/detail/history/limits.hpp>
#include <assay/trend/detail/record/repeats.hpp>
#include <assay/trend/measure_reports.hpp>
#include <assay/write/detail/text/row_text.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::trend {

/// CSV keeps no types, so a column is real if all that it holds is numbers. Tags are left out.
inline report read_csv_report(text_reader text) {
    csv_reader csv(std::move(text));
    const auto headings = csv.find_header([](const auto& cells) { return find_heading(cells, "verdict").has_value(); });
    const std::size_t verdict_at = headings ? *find_heading(*headings, "verdict") : 0;
    if (verdict_at == 0 || verdict_at + 2 > headings->size())
        throw error({csv.where().file}, "expected the columns name, verdict and message");
    report read;
    for (const std::string& name : std::span(*headings).subspan(verdict_at + 2)) {
        read.header.columns.push_back({name, column_type::real});
    }
    while (csv.next()) {
        const csv_reader::record& cells = csv.cells();
        const auto outcome =
            cells.size() == headings->size() ? find_heading(verdict_names, cells[verdict_at]) : std::nullopt;
        if (!outcome)
            throw error(csv.where(), "expected " + counted(headings->size(), "cell") + " with a verdict among them");
        row& next = read.rows.emplace_back(row{std::string(cells[verdict_at - 1]), static_cast<verdict>(*outcome),
                                               std::string(cells[verdict_at + 1])});
        for (const std::string_view cell : std::span(cells).subspan(verdict_at + 2)) {
            const std::optional<double> number = csv.number(cell);
            if (!number && !cell.empty()) read.header.columns[next.cells.size()].type = column_type::text;
            value& kept = next.cells.emplace_back();
            if (number) kept = *number;
            if (!number && !cell.empty()) kept = cell;
        }
    }
    return read;
}

class report_measurer {
public:
    report_measurer(const report_header& header, std::string source, const measure_options& choice,
                    const std::map<std::string, bool>& directions = {})
        : columns_(header.columns),
          source_(std::move(source)),
          taken_(find_all(choice.columns)),
          keys_(find_all(choice.keys)) {
        for (const column& each : columns_)
            more_is_better_.push_back(!seconds_per(each.unit) && results::is_rate_heading(each.name));
        for (const auto& [name, stated] : directions) {
            if (const auto found = header.find_column(name)) more_is_better_[*found] = stated;
        }
        if (keys_.empty()) keys_ = all_that([](const column& each) { return each.role == column_role::key; });
        if (taken_.empty()) {
            taken_ = all_that([](const column& each) { return each.role == column_role::duration; });
            taken_.resize((std::min)(taken_.size(), std::size_t{1}));
            timed_ = !taken_.empty();
        }
        // Integers in the background are mostly line numbers and counts of cores.
        if (taken_.empty())
            take_all_that([](const column& each) {
                return each.type == column_type::real ||
                       (each.type == column_type::integer && each.role == column_role::headline);
            });
        if (taken_.empty()) take_all_that([](const column& each) { return each.type == column_type::integer; });
    }

    void measure(const row& result) {
        const std::string name = name_of(result);
        if (result.verdict != verdict::pass) {
            const std::string cause = "its verdict is " + std::string(to_string(result.verdict)) +
                                      (result.message.empty() ? "" : " (" + result.message + ")");
            return add({name, quiet_nan, source_, verdict::skip, cause});
        }
        const std::size_t known = found_.size();
        for (const std::size_t i : taken_) {
            const std::optional<double> number = result.cell(i).number();
            if (number && timed_)
                add({results::with_direction(name, false), in_seconds(*number, columns_[i].unit), source_});
            if (number && !timed_)
                add({results::with_direction(name + ":" + columns_[i].name, more_is_better_[i]), *number, source_});
        }
        if (found_.size() == known) add({name, quiet_nan, source_, verdict::skip, "it has no number"});
    }

    [[nodiscard]] std::vector<measurement> finish() {
        if (found_.empty()) throw error({source_}, "the report has no rows");
        return std::move(found_);
    }

private:
    /// Each name repeats its row's and its column's, so together they can far outgrow the report.
    static constexpr std::size_t most_name_bytes = std::size_t{128} << 20;

    void add(measurement next) {
        name_bytes_ += next.series.size();
        if (found_.size() == most_series || name_bytes_ > most_name_bytes) {
            throw error({source_}, "the report is past the limit of " + counted(most_series, "value") + ", with " +
                                       count_text(most_name_bytes >> 20) + " MiB of names; choose some with --value");
        }
        found_.push_back(std::move(next));
    }

    [[nodiscard]] std::string name_of(const row& result) const {
        std::string name = result.name;
        for (const std::size_t i : keys_) {
            if (result.cell(i).known()) name += " " + columns_[i].name + "=" + to_string(result.cell(i));
        }
        return name;
    }

    static double in_seconds(double time, std::string_view unit) {
        return without_rounding_error(time * seconds_per(unit).value_or(1));
    }

    [[nodiscard]] std::vector<std::size_t> find_all(std::span<const std::string> wanted) const {
        std::vector<std::string_view> names;
        names.reserve(columns_.size());
        for (const column& each : columns_) names.push_back(each.name);
        std::vector<std::size_t> found;
        for (const std::string& name : wanted) {
            const auto index = find_heading(names, name);
            if (!index)
                throw error({source_}, "there is no column " + in_quotes(name) + "; there are " + join(names, ", "));
            found.push_back(*index);
        }
        return found;
    }

    [[nodiscard]] std::vector<std::size_t> all_that(bool (*test)(const column&)) const {
        std::vector<std::size_t> found;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (test(columns_[i])) found.push_back(i);
        }
        return found;
    }

    void take_all_that(bool (*test)(const column&)) {
        taken_ = all_that(test);
        const std::set<std::size_t> keys(keys_.begin(), keys_.end());
        std::erase_if(taken_, [&](std::size_t i) { return keys.contains(i); });
    }

    std::vector<column> columns_;
    std::string source_;
    std::vector<std::size_t> taken_;
    std::vector<std::size_t> keys_;
    std::vector<bool> more_is_better_;  // By column.
    bool timed_ = false;
    std::vector<measurement> found_;
    std::size_t name_bytes_ = 0;
};

inline std::vector<measurement> measure_json_report(text_reader text, const measure_options& choice) {
    const std::string source = text.name();
    report_reader reader(std::move(text));
    report_measurer measurer(reader.header(), source, choice, results::directions_in(reader.header()));
    while (const auto result = reader.next()) measurer.measure(*result);
    reader.finish();
    return measurer.finish();
}

inline std::vector<measurement> measure_csv_report(text_reader text, const measure_options& choice) {
    const std::string source = text.name();
    const report read = read_csv_report(std::move(text));
    report_measurer measurer(read.header, source, choice);
    std::set<std::string_view> names;
    for (const row& result : read.rows) {
        if (choice.keys.empty() && !names.insert(result.name).second) {
            throw error({source}, "several rows are called " + in_quotes(result.name) +
                                      ", and CSV does not say what tells them apart; give --key, or the JSON report");
        }
        measurer.measure(result);
    }
    return measurer.finish();
}

/// `column` is one of those that the options name, or empty for the time.
inline void measure_results(const results::result_file& input, const std::string& column, measure_options choice,
                            std::vector<measurement>& found) {
    std::vector<row> rows;
    results::result_table table;
    table.on_row = [&](row& next) { rows.push_back(std::move(next)); };
    input.read({column}, table);
    report_header header;
    for (std::size_t i = 0; i < table.columns().size(); ++i) header.columns.push_back(table.report_column(i));
    choice.columns.assign(column.empty() ? 0 : 1, column);
    report_measurer measurer(header, input.name(), choice, table.more_is_better);
    for (const row& each : rows) measurer.measure(each);
    const bool is_first_reading = found.empty();
    for (measurement& each : measurer.finish()) found.push_back(std::move(each));
    for (std::size_t i = 0; is_first_reading && i < table.warnings.size(); ++i)
        found.push_back({"", quiet_nan, input.name(), verdict::skip, table.warnings[i]});
}

inline std::vector<measurement> measure_report(const std::filesystem::path& path, const measure_options& choice) {
    const results::result_file input(path, choice.decompress);
    if (input.is_own_report()) return measure_json_report(input.text(), choice);
    if (input.is_own_csv()) return measure_csv_report(input.text(), choice);
    // What a reader takes from a file depends on the column that is wanted.
    std::vector<measurement> found;
    if (choice.columns.empty()) measure_results(input, "", choice, found);
    for (const std::string& column : choice.columns) measure_results(input, column, choice, found);
    return found;
}

}  // namespace detail::trend

ASSAY_API std::vector<measurement> measure_reports(const std::vector<std::filesystem::path>& reports,
                                                   const measure_options& options) {
    std::vector<measurement> all;
    for (const std::filesystem::path& path : reports) {
        try {
            for (measurement& found : detail::trend::measure_report(path, options)) {
                all.push_back(std::move(found));
            }
        } catch (const error& problem) {
            all.push_back(detail::trend::unreadable(detail::path_text(path), problem));
        }
    }
    return all;
}

}  // namespace assay::inline ASSAY_ABI
