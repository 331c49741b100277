/// The bodies of results/detail/result_file.hpp: tells formats apart by content. Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/json/json_reader.hpp>
#include <assay/results/detail/csv/read_plain_csv.hpp>
#include <assay/results/detail/csv/tool_table.hpp>
#include <assay/results/detail/cutlass/read_log.hpp>
#include <assay/results/detail/profilers/chrome_trace.hpp>
#include <assay/results/detail/result_file.hpp>
#include <assay/results/detail/tools/catch2.hpp>
#include <assay/results/detail/tools/go.hpp>
#include <assay/results/detail/tools/google_benchmark.hpp>
#include <assay/results/detail/tools/json_tools.hpp>
#include <assay/results/detail/tools/own_report.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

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
    throw error(
        {file},
        "expected results of CUTLASS, Google Benchmark, nvbench, hyperfine, pytest-benchmark, nanobench, Catch2, Go, "
        "Nsight, rocprof or assay, a Chrome trace, or CSV with a header under at most " +
            counted(csv_reader::most_title_rows, "title row") + "; this format is unknown");
}

/// Each tool is known by the shape of its elements. A user's counter is a number, so it cannot pass for a part of one.
inline void read_json_results(text_reader text, const std::string& list, result_table& table) {
    const std::string file = text.name();
    json_stream stream(std::move(text), list);
    google_entries google(table);
    std::optional<nvbench_devices> devices;
    namesakes nanobench_names;
    bool any = false;
    for (; const auto element = stream.next(); any = true) {
        const auto has = [&](std::string_view name, json_kind kind) {
            const json_value* member = element->find(name);
            return member != nullptr && member->is(kind);
        };
        if (has("states", json_kind::array) || has("axes", json_kind::array)) {
            if (!devices) devices = read_nvbench_devices(stream.document());
            read_nvbench(*element, *devices, table);
        } else if (has("stats", json_kind::object)) {
            table.add(read_pytest_benchmark(*element), element->where());
        } else if (list == "results" && element->find("median(elapsed)") != nullptr) {
            table.add(read_nanobench(*element, nanobench_names), element->where());
        } else if (list == "results" && has("command", json_kind::string)) {
            table.add(read_hyperfine(*element), element->where());
        } else if (list == "benchmarks" && is_google_entry(*element)) {
            google.add(google_entry_from_json(*element));
        } else if (any) {
            throw error(element->where(), "this is not a result like those before it");
        } else {
            reject_format(file);
        }
    }
    if (!any && stream.document().find(list) == nullptr) reject_format(file);
    google.finish();
}

/// Whether `start` opens a JSON document, as "[INFO] started" does not.
inline bool opens_json(std::string_view start) {
    take_blanks(start);
    return start.starts_with('{') || (take(start, "[") && contains("{[]\"", trim(start).substr(0, 1)));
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
        // Prose has commas too, but seldom as many in one line as in the next.
        csv = csv_reader(input.text());
        const auto header = csv.find_header(could_be_header);
        if (!header || (csv.next() && csv.cells().size() != header->size())) reject_format(input.name());
        csv = csv_reader(input.text());
        csv.find_header(could_be_header);
    }
    if (is_cutlass_header(csv.cells())) return read_cutlass_csv(csv, table);
    if (is_google_benchmark_header(csv.cells())) return read_google_benchmark_csv(csv, table);
    read_plain_csv(csv, hint, table);
}

/// Reads a source a piece at a time, having looked at how it starts.
class piece_reader {
public:
    explicit piece_reader(byte_reader source) : source_(std::move(source)) { fill(); }

    [[nodiscard]] std::string_view peek() const noexcept { return piece_; }

    /// Empty at the end. It lasts until the next call.
    std::string_view next() {
        if (std::exchange(taken_, true)) fill();
        return piece_;
    }

    std::size_t operator()(char* into, std::size_t size) {
        const std::size_t kept = piece_.copy(into, size);
        piece_.erase(0, kept);
        return kept + (kept < size ? source_(into + kept, size - kept) : 0);
    }

private:
    void fill() {
        piece_.resize(format_sample_size);
        piece_.resize(source_(piece_.data(), piece_.size()));
    }

    byte_reader source_;
    std::string piece_;
    bool taken_ = false;
};

ASSAY_API result_file::result_file(const std::filesystem::path& path, const decompressor& decompress)
    : path_(path), name_(path_text(path)) {
    constexpr std::size_t largest_decompressed = std::size_t{256} << 20;
    const file opened = file::open(path);
    const file_status when_opened = opened.status();
    piece_reader bytes([&](char* into, std::size_t size) { return opened.read(into, size); });
    const bool compressed = bytes.peek().starts_with("\x1F\x8B");
    if (compressed && !decompress)
        throw error({name_}, "the file is compressed; decompress it, or set the option `decompress`");
    if (compressed) bytes = piece_reader(decompress(std::move(bytes), name_));

    if (is_chrome_trace(bytes.peek())) {
        trace_ = read_chrome_trace([&] { return bytes.next(); }, name_, trace_warnings_);
    } else if (compressed || !when_opened.regular) {
        content_.emplace();
        for (std::string_view piece; !(piece = bytes.next()).empty(); content_->append(piece)) {
            if (!compressed || content_->size() < largest_decompressed) continue;
            throw error({name_}, "the file decompresses to more than the limit of 256 MiB; decompress it first");
        }
    }
    opened.require_unchanged(when_opened);
}

ASSAY_API bool result_file::is_own_report() const {
    return !trace_ && is_own_list(json_list(text().peek(format_sample_size)));
}

ASSAY_API bool result_file::is_own_csv() const {
    if (trace_) return false;
    text_reader reader = text();
    for (std::size_t i = 0; i <= csv_reader::most_title_rows; ++i) {
        std::string letters = lower_case(reader.next_line().value_or("").substr(0, format_sample_size));
        std::erase_if(letters, [](char c) { return contains(",;\t\" ", {&c, 1}); });
        if (contains(letters, "nameverdictmessage")) return true;
    }
    return false;
}

/// A trace gets here only in UTF-16, which has to be decoded first.
inline void read_text_results(const result_file& input, const measure_hint& hint, result_table& table) {
    text_reader reader = input.text();
    const std::string_view start = reader.peek(format_sample_size);
    const std::string_view list = json_list(start);
    if (start.starts_with("SQLite format") || start.starts_with("NVIDIA Tegra Profiler") ||
        start.starts_with({"NVR\0", 4})) {
        throw error({input.name()},
                    "this is a profiler's binary file; export it as CSV, as with `nsys stats --format csv` or `ncu "
                    "--csv --import`");
    }
    if (is_chrome_trace(start)) {
        std::string_view whole = reader.peek(std::string_view::npos);
        const auto next_piece = [&] { return std::exchange(whole, {}); };
        for (result_record& each : read_chrome_trace(next_piece, input.name(), table.warnings))
            table.add(std::move(each), {input.name()});
    } else if (is_own_list(list)) {
        read_own_report(report_reader(std::move(reader)), input.name(), table);
    } else if (!list.empty()) {
        read_json_results(std::move(reader), std::string(list), table);
    } else if (const std::optional<tool_table> found = tool_table::find(start); found && !opens_json(start)) {
        found->read(std::move(reader), hint, table);
    } else if (is_catch2_xml(start)) {
        catch2_reader(std::move(reader), table).read();
    } else if (opens_json(start) || trim(start).starts_with("<?xml")) {
        // JSON that was cut early gets the more useful message. JSON Lines is not read.
        if (trim(start).starts_with('{') && !contains(start, "}\n{") && start.size() < format_sample_size)
            read_json(std::move(reader));
        reject_format(input.name());
    } else if (is_cutlass_log(start)) {
        cutlass_log_reader(std::move(reader), table).read();
    } else if (is_go_benchmark_text(start)) {
        go_reader(std::move(reader), table).read();
    } else if (!trim(start).empty()) {
        read_csv_results(input, hint, table);
    }
}

ASSAY_API void result_file::read(const measure_hint& hint, result_table& table) const {
    const std::size_t rows_before = table.row_count();
    if (trace_) {
        table.warnings.insert(table.warnings.end(), trace_warnings_.begin(), trace_warnings_.end());
        for (const result_record& each : *trace_) table.add(each, {name_});
    } else {
        read_text_results(*this, hint, table);
    }
    if (table.row_count() == rows_before) throw error({name_}, "the file holds no results");
}

ASSAY_API measure_hint checked_hint(const std::string& column, const std::string& unit) {
    const auto known = time_unit_named(unit);
    if (!unit.empty() && !known) throw error("the unit must be s, ms, us or ns, not " + in_quotes(unit));
    return {column, std::string(known.value_or(""))};
}

}  // namespace assay::inline ASSAY_ABI::detail::results
