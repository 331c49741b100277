/// Finds a tool's CSV table, after any number of lines that the tool or the profiled program printed.
#pragma once

#include <assay/results/detail/profilers/nsight_compute.hpp>
#include <assay/results/detail/profilers/summaries.hpp>
#include <assay/results/detail/tools/nanobench_csv.hpp>

#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

struct tool_table {
    enum { nsight_compute, summaries, nanobench } tool;
    char delimiter;
    std::size_t lines_before;

    static std::optional<tool_table> find(std::string_view start) {
        const std::vector<std::string_view> lines = split(start, '\n');
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const std::string line = lower_case(lines[i].substr(0, 1000));
            const std::size_t delimiter = line.find_first_of(",;\t");
            const bool promising =
                contains(line, "kernel name") || contains(line, "total") || contains(line, "error %");
            if (delimiter == std::string::npos || !promising) continue;
            std::vector<std::string_view> cells = split(lines[i], line[delimiter]);
            for (std::string_view& cell : cells) {
                cell = trim(cell);
                if (take(cell, "\"") && cell.ends_with('"')) cell.remove_suffix(1);
            }
            if (is_nsight_compute_header(cells)) return tool_table{nsight_compute, line[delimiter], i};
            if (is_nanobench_header(cells)) return tool_table{nanobench, line[delimiter], i};
            // The line before names the report.
            const bool is_named = i != 0 && lines[i - 1].starts_with("Processing ");
            if (summary_layout::of(cells)) return tool_table{summaries, line[delimiter], is_named ? i - 1 : i};
        }
        return std::nullopt;
    }

    void read(text_reader text, const measure_hint& hint, result_table& table) const {
        for (std::size_t i = 0; i < lines_before; ++i) {
            const std::string_view line = text.next_line().value_or("");
            if (line.starts_with("==ERROR==")) add_ncu_failure(line, text.where(), table);
        }
        csv_reader csv(std::move(text), delimiter);
        if (tool == summaries) return read_summaries(csv, table);
        csv.next();
        tool == nanobench ? read_nanobench_csv(csv, table) : nsight_compute_reader(csv, hint, table).read();
    }
};

}  // namespace assay::inline ASSAY_ABI::detail::results
