/// Takes measurements from assay's own reports, in JSON or CSV. Opt-in: link assay::json.
///
///     const std::vector<assay::measurement> tonight = assay::measure_reports({"gemm.json"});
///
/// A series is named by its row and that row's keys: `sgemm m=512 n=512`. Its value is the row's running time in
/// seconds. Of a report without one, every column of results is taken, and the name ends in `:COLUMN`.
#pragma once

#include <assay/io/csv_reader.hpp>
#include <assay/io/report_reader.hpp>
#include <assay/trend/measurement.hpp>
#include <assay/write/row_text.hpp>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct report_measuring_options {
    std::vector<std::string> columns{};  ///< Take these, in their own units, instead of the running time.
    std::vector<std::string> keys{};     ///< Name a series by these columns instead of by the report's own keys.
};

namespace detail::trend {

inline constexpr const char* not_a_report =
    "not a JSON or CSV report of assay; pass results through assay report, or give a log with --extract or --preset";

/// CSV keeps no types, so a column is real if all that it holds is numbers. Tags are left out.
inline report read_csv_report(text_reader text) {
    csv_reader csv(std::move(text));
    const auto headings = csv.find_header([](const auto& cells) { return find_heading(cells, "verdict").has_value(); });
    const std::size_t verdict_at = headings ? *find_heading(*headings, "verdict") : 0;
    if (verdict_at == 0 || verdict_at + 2 > headings->size()) throw error({csv.where().file}, not_a_report);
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
    report_measurer(const report_header& header, std::string source, const report_measuring_options& options)
        : columns_(header.columns),
          source_(std::move(source)),
          taken_(find_all(options.columns)),
          keys_(find_all(options.keys)) {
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

    [[nodiscard]] std::string name_of(const row& result) const {
        std::string name = result.name;
        for (const std::size_t i : keys_) {
            if (result.cell(i).known()) name += " " + columns_[i].name + "=" + to_string(result.cell(i));
        }
        return name;
    }

    void measure(const row& result, std::vector<measurement>& found) const {
        const std::string name = name_of(result);
        const auto leave_out = [&](std::string cause) {
            found.push_back({name, quiet_nan, source_, verdict::skip, std::move(cause)});
        };
        if (result.verdict != verdict::pass) {
            return leave_out("its verdict is " + std::string(to_string(result.verdict)) +
                             (result.message.empty() ? "" : " (" + result.message + ")"));
        }
        const std::size_t known = found.size();
        for (const std::size_t i : taken_) {
            const std::optional<double> number = result.cell(i).number();
            if (number && timed_) found.push_back({name, in_seconds(*number, columns_[i].unit), source_});
            if (number && !timed_) found.push_back({name + ":" + columns_[i].name, *number, source_});
        }
        if (found.size() == known) leave_out("it has no number");
    }

private:
    static double in_seconds(double time, std::string_view unit) {
        return without_rounding_error(time * seconds_per(unit).value_or(1));
    }

    [[nodiscard]] std::vector<std::size_t> find_all(const std::vector<std::string>& wanted) const {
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
        std::erase_if(taken_, [&](std::size_t i) { return std::find(keys_.begin(), keys_.end(), i) != keys_.end(); });
    }

    std::vector<column> columns_;
    std::string source_;
    std::vector<std::size_t> taken_;
    std::vector<std::size_t> keys_;
    bool timed_ = false;
};

inline std::vector<measurement> measure_json_report(text_reader text, const report_measuring_options& options) {
    const std::string source = text.name();
    report_reader reader(std::move(text));
    const report_measurer measurer(reader.header(), source, options);
    std::vector<measurement> found;
    while (const auto result = reader.next()) measurer.measure(*result, found);
    reader.finish();
    return found;
}

inline std::vector<measurement> measure_csv_report(text_reader text, const report_measuring_options& options) {
    const std::string source = text.name();
    const report read = read_csv_report(std::move(text));
    const report_measurer measurer(read.header, source, options);
    std::vector<measurement> found;
    std::set<std::string> names;
    for (const row& result : read.rows) {
        if (options.keys.empty() && !names.insert(result.name).second) {
            throw error({source}, "several rows are called " + in_quotes(result.name) +
                                      ", and CSV does not say what tells them apart; give --key, or the JSON report");
        }
        measurer.measure(result, found);
    }
    return found;
}

}  // namespace detail::trend

/// Rows that did not pass, and files that cannot be read, give measurements that say so.
inline std::vector<measurement> measure_reports(const std::vector<std::filesystem::path>& reports,
                                                const report_measuring_options& options = {}) {
    constexpr std::size_t enough_to_tell = 256;
    std::vector<measurement> all;
    for (const std::filesystem::path& path : reports) {
        try {
            text_reader text(path);
            const bool json = detail::trim(text.peek(enough_to_tell)).starts_with('{');
            const std::vector<measurement> found = json ? detail::trend::measure_json_report(std::move(text), options)
                                                        : detail::trend::measure_csv_report(std::move(text), options);
            if (found.empty()) throw error({detail::path_text(path)}, "the report has no rows");
            all.insert(all.end(), found.begin(), found.end());
        } catch (const error& problem) {
            all.push_back(detail::trend::unreadable(detail::path_text(path), problem));
        }
    }
    return all;
}

}  // namespace assay::inline ASSAY_ABI
