/// Reads the summaries of `nsys stats --format csv` and `rocprof --stats`: a row for each kernel, with the count of its
/// launches and their mean. The standard deviation is that of one launch.
#pragma once

#include <assay/results/detail/csv/csv_cells.hpp>

#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// Where the parts of a summary stand.
struct summary_layout {
    std::size_t name = 0;
    std::size_t count = 0;
    std::size_t mean = 0;
    std::string_view unit = "ns";

    /// "Avg (ns)" gives "Avg".
    static std::string_view without_unit(std::string_view heading) {
        return trim(heading.substr(0, heading.find('(')));
    }

    /// Nothing unless this is the header of a summary.
    template <class Headings>
    static std::optional<summary_layout> of(const Headings& headings) {
        std::vector<std::string_view> bare;
        bare.reserve(headings.size());
        for (const std::string_view each : headings) bare.push_back(without_unit(each));
        const auto find = [&](word_list names) -> std::optional<std::size_t> {
            for (const std::string_view each : names) {
                if (const auto found = find_heading(bare, each)) return found;
            }
            return std::nullopt;
        };
        const auto name = find({"Kernel Name", "Operation", "Range", "Name"});
        const auto count = find({"Instances", "Kern Inst", "Num Calls", "Calls", "Count", "Operations"});
        const auto mean = find({"Avg", "Average", "AverageNs"});
        const auto total = find({"Total Time", "TotalDurationNs"});
        // Without its share of the time, or a tool's own spelling, it may be anyone's table.
        if (!name || !count || !mean || !total || !find({"Time", "TotalDurationNs", "Kern Inst"})) return std::nullopt;
        return summary_layout{*name, *count, *mean, heading_words(headings[*total]).time_unit().value_or("ns")};
    }

    [[nodiscard]] input_column describe(const std::vector<std::string>& headings, std::size_t i) const {
        const std::string& heading = headings[i];
        const std::string_view bare = without_unit(heading);
        if (i == name) return open_column(heading, column_use::name);
        if (i == mean) return time_column(heading, unit);
        if (i == count) {
            input_column launches = count_column(real_column(heading), counted_thing::launches);
            launches.type = column_type::integer;
            launches.role = column_role::headline;
            return launches;
        }
        if (same_heading(bare, "StdDev")) return spread_column(heading, unit, headings[mean]);
        if (is_one_of_ignoring_case(bare, {"Total Time", "TotalDurationNs", "Med", "Median", "Min", "Minimum", "MinNs",
                                           "Max", "Maximum", "MaxNs"})) {
            return real_column(heading, unit);
        }
        if (bare == "report") return open_column(heading, column_use::label);
        const bool identifies =
            is_one_of_ignoring_case(bare, {"Category", "Style", "GridXYZ", "BlockXYZ", "NVTX Range"});
        return open_column(heading, identifies ? column_use::problem : column_use::other);
    }
};

/// rocprof 1 does not quote a kernel's signature, so its commas make so many cells more. The name is the first column.
inline std::size_t commas_in_signature(const csv_reader& csv, std::size_t columns) {
    const csv_reader::record& line = csv.cells();
    if (csv.delimiter() != ',' || line.size() <= columns) return 0;
    const std::string_view last_part = line[line.size() - columns];
    return last_part.find_first_of(")>") != std::string_view::npos ? line.size() - columns : 0;
}

/// Reads the rows under the header on which `csv` stands. Returns whether it stopped on a line that is no row.
inline bool read_summary_rows(csv_reader& csv, const summary_layout& layout, const std::string& report,
                              result_table& table) {
    const std::vector<std::string> headings = trimmed_cells(csv);
    require_usable(headings, csv.where());
    const std::optional<std::size_t> own = find_row_columns(headings);
    const csv_cells cells{csv};
    while (csv.next()) {
        const csv_reader::record& line = csv.cells();
        const bool is_prose = line.size() != headings.size() && !is_digit(line[0].empty() ? '0' : line[0][0]) &&
                              (line.size() == 1 || line[0].starts_with("Processing "));
        if (is_prose || summary_layout::of(line)) return true;
        const std::size_t commas = layout.name == 0 ? commas_in_signature(csv, headings.size()) : 0;
        if (commas == 0) cells.require_count(headings.size());
        std::string name(line[layout.name]);
        for (std::size_t i = 1; i <= commas; ++i) name.append(",").append(line[i]);
        if (!csv.line_was_ended()) table.warn(csv.where(), "the line has no end; the file may be cut short");
        result_record record{{std::string(cell_text(name))}};
        if (!report.empty()) record.set(open_column("report", column_use::label), report);
        for (std::size_t i = 0; i < headings.size(); ++i) {
            if (headings[i].empty() || (own && i >= *own && i < *own + 3)) continue;
            const input_column described = layout.describe(headings, i);
            record.set(described, commas != 0 && i == 0 ? value(record.row.name) : cells.at(i + commas, described));
        }
        table.add(std::move(record), csv.where());
    }
    return false;
}

/// nsys writes several reports to one stream, each after a line that names it: "Processing [a] with [x/nvtx_sum.py]..."
inline void read_summaries(csv_reader& csv, result_table& table) {
    csv.keep_records_to_one_line();
    std::string report;
    for (bool more = csv.next(); more;) {
        if (const auto layout = summary_layout::of(csv.cells())) {
            more = read_summary_rows(csv, *layout, std::exchange(report, {}), table);
            continue;
        }
        const std::string_view line = csv.cells().back();
        if (const std::size_t end = line.rfind(".py]"); end != std::string_view::npos) {
            const std::size_t start = line.find_last_of("/\\[", end) + 1;
            report = line.substr(start, end - start);
        } else if (!report.empty() && csv.cells().size() > 3) {
            table.warn(csv.where(), "the report " + in_quotes(std::exchange(report, {})) +
                                        " is no summary of times, and was not read");
        }
        more = csv.next();
    }
}

}  // namespace assay::inline ASSAY_ABI::detail::results
