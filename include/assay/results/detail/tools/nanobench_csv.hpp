/// Reads what nanobench's CSV template gives. Times are seconds for a whole batch.
#pragma once

#include <assay/results/detail/csv/csv_cells.hpp>
#include <assay/results/detail/tools/namesakes.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

template <class Headings>
bool is_nanobench_header(const Headings& headings) {
    return find_heading(headings, "title") && find_heading(headings, "name") && find_heading(headings, "batch") &&
           find_heading(headings, "elapsed") && find_heading(headings, "error %");
}

/// `csv` stands on the header. The rows are as those of nanobench's JSON.
inline void read_nanobench_csv(csv_reader& csv, result_table& table) {
    constexpr double deviation_to_sigma = 1.4826;  // "error %" is the median absolute deviation, as a share.
    const std::vector<std::string> headings = trimmed_cells(csv);
    require_usable(headings, csv.where());
    const csv_cells cells{csv};
    const auto text = [&](std::string_view name) { return cell_text(csv.cells()[*find_heading(headings, name)]); };
    const auto number = [&](std::string_view name) {
        // A point is a decimal point here, though semicolons part the cells.
        const std::optional<double> plain = parse_real(text(name));
        return plain ? *plain : cells.at(*find_heading(headings, name), real_column(name)).number().value_or(quiet_nan);
    };
    // The table leaves out complexityN, so each row may be of another size. A further table repeats them.
    namesakes earlier;
    while (csv.next()) {
        if (is_nanobench_header(csv.cells())) earlier = {};
        // nanobench prints its Markdown tables to the same stream.
        if (csv.cells()[0].starts_with('|') || is_nanobench_header(csv.cells())) continue;
        cells.require_count(headings.size());
        const double median = number("elapsed") / number("batch");
        result_record record{{std::string(text("name"))}};
        record.row.name +=
            earlier.suffix(concat({text("title"), "\n", text("name")}), std::to_string(csv.line_number()));
        record.set(open_column("title", column_use::problem), text("title"));
        record.set(time_column("median", "s"), median);
        record.set(spread_column("stddev", "s", "median"), deviation_to_sigma * number("error %") * median);
        for (const std::string_view counter : {"instructions", "branches", "branch misses"}) {
            if (find_heading(headings, counter)) record.set(real_column(counter), number(counter) / number("batch"));
        }
        table.add(std::move(record), csv.where());
    }
}

}  // namespace assay::inline ASSAY_ABI::detail::results
