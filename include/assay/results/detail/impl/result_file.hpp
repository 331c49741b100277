/// The bodies of results/detail/result_file.hpp: tells formats apart by content. Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/json/json_reader.hpp>
#include <assay/io/report_reader.hpp>
#include <assay/results/detail/csv/read_plain_csv.hpp>
#include <assay/results/detail/cutlass/read_log.hpp>
#include <assay/results/detail/result_file.hpp>
#include <assay/results/detail/tools/go.hpp>
#include <assay/results/detail/tools/google_benchmark.hpp>
#include <assay/results/detail/tools/json_tools.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// The columns of one of our own reports, after those that its tags become.
inline std::vector<input_column> columns_of_report(const report_header& header) {
    std::vector<input_column> columns;
    columns.reserve(header.tags.size() + header.columns.size());
    for (const tag& each : header.tags) {
        columns.push_back(open_column((header.find_column(each.name) ? "tag." : "") + each.name, column_use::label));
    }
    std::vector<std::string> names;
    names.reserve(header.columns.size());
    for (const column& each : header.columns) names.push_back(each.name);
    const auto profiler = is_cutlass_header(names) ? std::optional<cutlass_columns>(names) : std::nullopt;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const column& each = header.columns[i];
        const column_use use = profiler                             ? profiler->columns()[i].use
                               : each.role == column_role::key      ? column_use::problem
                               : each.role == column_role::duration ? column_use::measure
                               : heading_words(each.name).is_name() ? column_use::name
                                                                    : column_use::other;
        columns.push_back({each, use, true});
    }
    return columns;
}

inline void read_own_report(report_reader reader, const std::string& name, result_table& table) {
    const report_header& header = reader.header();
    const location where{name};
    require_few_columns(header.tags.size() + header.columns.size(), where);
    const std::vector<std::size_t> positions = table.declare(columns_of_report(header), where);
    for (const std::string& kind : kinds_of(header)) {
        const value setting = find_field(header.settings, std::string(arguments_setting) + kind);
        const auto* arguments = setting.get_if<std::vector<std::string>>();
        table.declare_kind(kind, arguments != nullptr ? *arguments : std::vector<std::string>(), where);
    }
    std::vector<value> tags;
    tags.reserve(header.tags.size());
    for (const tag& each : header.tags) {
        require_short(each.value.size(), "a tag", where);
        tags.push_back(lossless_value(each.value));
    }
    while (auto next = reader.next()) {
        next->cells.insert(next->cells.begin(), tags.begin(), tags.end());
        table.add(*next, positions, where);
    }
    for (const std::string& each : reader.finish().warnings) table.warn(where, each);
}

inline void read_json_results(text_reader text, std::string_view list, result_table& table) {
    json_stream stream(std::move(text), std::string(list));
    google_entries google(table);
    std::optional<nvbench_devices> devices;
    while (const auto element = stream.next()) {
        if (element->find("states") != nullptr) {
            if (!devices) devices = read_nvbench_devices(stream.document());
            read_nvbench(*element, *devices, table);
        } else if (element->find("stats") != nullptr) {
            table.add(read_pytest_benchmark(*element), element->where());
        } else if (element->find("median(elapsed)") != nullptr) {
            table.add(read_nanobench(*element), element->where());
        } else if (list == "results") {
            table.add(read_hyperfine(*element), element->where());
        } else {
            google.add(google_entry_from_json(*element));
        }
    }
    google.finish();
}

inline constexpr std::size_t format_sample_size = std::size_t{1} << 20;

inline bool is_own_list(std::string_view list) noexcept { return list == "columns" || list == "rows"; }

/// The first of the members that hold a list of results, or our own columns; empty if this is no such JSON.
inline std::string_view json_list(std::string_view start) {
    start = trim(start);
    if (!start.starts_with('{')) return {};
    for (std::size_t bracket = 0; (bracket = start.find('[', bracket + 1)) != std::string_view::npos;) {
        std::string_view before = trim(start.substr(0, bracket));
        if (!before.ends_with(':')) continue;
        before = trim(before.substr(0, before.size() - 1));
        for (const std::string_view key : {"\"benchmarks\"", "\"results\"", "\"columns\"", "\"rows\""}) {
            if (before.ends_with(key)) return key.substr(1, key.size() - 2);
        }
    }
    return {};
}

[[noreturn]] inline void reject_format(const std::string& file) {
    throw error({file},
                "expected results of CUTLASS, Google Benchmark, nvbench, hyperfine, pytest-benchmark, nanobench, "
                "Go or assay, or CSV with a header under at most " +
                    counted(csv_reader::most_title_rows, "title row"));
}

/// Title rows can look like a header, so one that names a measure is preferred to the first that could be one.
inline void read_csv_results(const result_file& input, const measure_hint& hint, result_table& table) {
    csv_reader csv(input.text());
    const auto names_measure = [&](const auto& cells) {
        require_few_columns(cells.size(), csv.where());
        return could_be_header(cells) &&
               (is_cutlass_header(cells) || find_measure(cells, hint) || is_google_benchmark_header(cells));
    };
    if (!csv.find_header(names_measure)) {
        csv = csv_reader(input.text());
        if (!csv.find_header(could_be_header)) reject_format(input.name());
    }
    if (is_cutlass_header(csv.cells())) return read_cutlass_csv(csv, table);
    if (is_google_benchmark_header(csv.cells())) return read_google_benchmark_csv(csv, table);
    read_plain_csv(csv, hint, table);
}

ASSAY_API result_file::result_file(const std::filesystem::path& path) : path_(path), name_(path_text(path)) {
    const file opened = file::open(path);
    if (opened.status().regular) return;
    std::string piece(format_sample_size, '\0');
    content_.emplace();
    while (const std::size_t size = opened.read(piece.data(), piece.size())) content_->append(piece, 0, size);
}

ASSAY_API bool result_file::is_own_report() const { return is_own_list(json_list(text().peek(format_sample_size))); }

ASSAY_API void result_file::read(const measure_hint& hint, result_table& table) const {
    const std::size_t rows_before = table.row_count();
    text_reader reader = text();
    const std::string_view start = reader.peek(format_sample_size);
    const std::string_view list = json_list(start);
    if (is_own_list(list)) {
        read_own_report(report_reader(std::move(reader)), name_, table);
    } else if (!list.empty()) {
        read_json_results(std::move(reader), list, table);
    } else if (trim(start).starts_with('{')) {
        read_json(std::move(reader));  // A file that was cut early gets the more useful message.
        reject_format(name_);
    } else if (is_cutlass_log(start)) {
        cutlass_log_reader(std::move(reader), table).read();
    } else if (is_go_benchmark_text(start)) {
        go_reader(std::move(reader), table).read();
    } else if (!trim(start).empty()) {
        read_csv_results(*this, hint, table);
    }
    if (table.row_count() == rows_before) throw error({name_}, "the file holds no results");
}

ASSAY_API measure_hint checked_hint(const std::string& column, const std::string& unit) {
    const auto known = time_unit_named(unit);
    if (!unit.empty() && !known) throw error("the unit must be s, ms, us or ns, not " + in_quotes(unit));
    return {column, std::string(known.value_or(""))};
}

}  // namespace assay::inline ASSAY_ABI::detail::results
