/// The `report` job: reads files of profiler or benchmark results, and writes them as one report.
/// Opt-in: link assay::json.
///
///     assay::report_results({"a.gemm.csv", "b.log"}, assay::csv_writer(std::cout), {.best = true});
///
/// Files are read twice, first for their columns, so that memory does not grow with the rows unless they are sorted.
#pragma once

#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>
#include <assay/profile/best_results.hpp>
#include <assay/profile/result_file.hpp>
#include <assay/write/sorted_by.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct report_options {
    std::vector<sort_key> sort{};
    bool best = false;                    ///< Keep only the best result of each problem.
    std::vector<std::string> best_per{};  ///< The columns that make a problem. Implies `best`.
    std::string value{};                  ///< The column that ranks results; by default their time.
    std::string unit{};                   ///< Of times in a CSV whose headings give none; by default seconds.
    bool higher_is_better = false;        ///< Taken for granted where `value` is a rate, such as GFLOPs.
    progress_callback progress{};
};

namespace detail::profile {

class report_job {
public:
    explicit report_job(const report_options& options)
        : options_(options), hint_(checked_hint(options.value, options.unit)) {}

    /// Learns a file's columns. A file that proves unusable leaves no trace in them.
    void survey(result_file input) {
        result_table widened = table_;
        input.read(hint_, widened);
        table_ = std::move(widened);
        inputs_.push_back(std::move(input));
    }

    void add_unusable(const std::filesystem::path& path, const error& problem) {
        unusable_.push_back({path_text(path), verdict::error, problem.what()});
        totals_.warnings.emplace_back(problem.what());
    }

    summary write(writer_ref writer) {
        if (inputs_.empty()) throw error(join(totals_.warnings, "\n"));
        totals_.warnings.insert(totals_.warnings.end(), table_.warnings.begin(), table_.warnings.end());
        std::optional<best_results> best;
        if (options_.best || !options_.best_per.empty()) best = choose_best();
        writer.begin(header());
        const std::size_t total = table_.row_count();
        table_.on_row = [&](row& next) {
            if (options_.progress) options_.progress(table_.row_count() - total, total);
            return best ? best->add(next) : write_row(next, writer);
        };
        for (const result_file& input : inputs_) input.read(hint_, table_);
        if (best) {
            const std::size_t hidden = best->release([&](row& next) { write_row(next, writer); });
            totals_.notes.push_back("The best for each of " + counted(totals_.total(), "problem") + ", from " +
                                    counted(total, "result"));
            if (hidden != 0)
                totals_.warnings.push_back("left out beside the best: " + counted(hidden, "failed result"));
        }
        for (row& each : unusable_) write_row(each, writer);
        writer.end(totals_);
        return totals_;
    }

private:
    report_header header() {
        report_header made{.job = "report"};
        order_ = table_.order();
        for (const std::size_t i : order_) {
            const input_column& each = table_.columns()[i];
            made.columns.push_back(each);
            if (each.plays == part::unsure && each.identifies()) made.columns.back().role = column_role::key;
        }
        for (const auto& [kind, arguments] : table_.kinds()) {
            made.settings.push_back({std::string(arguments_setting) + kind, arguments});
        }
        return made;
    }

    [[nodiscard]] best_results choose_best() {
        const std::vector<input_column>& columns = table_.columns();
        const measure ranked(columns, options_.value);
        ranked.require(columns, options_.value, inputs_.front().name());
        std::vector<std::size_t> problem;
        bool by_name = false;
        for (const std::string& name : options_.best_per) {
            by_name = by_name || name == "name";
            if (name != "name") problem.push_back(named_column({columns.begin(), columns.end()}, name));
        }
        for (std::size_t i = 0; options_.best_per.empty() && i < columns.size(); ++i) {
            if (columns[i].identifies() && columns[i].plays != part::method) problem.push_back(i);
        }
        if (problem.empty() && !by_name) {
            totals_.warnings.emplace_back(
                "no column tells problems apart, so all results are rivals; --best-per name keeps the best of each");
        }
        return {ranked, std::move(problem), by_name, options_.higher_is_better};
    }

    void write_row(row& next, writer_ref writer) {
        next.cells.resize(table_.columns().size());
        ordered_.clear();
        for (const std::size_t i : order_) {
            const bool text_wanted = table_.columns()[i].type == column_type::text && next.cells[i].number();
            ordered_.push_back(text_wanted ? value(to_string(next.cells[i])) : std::move(next.cells[i]));
        }
        std::swap(next.cells, ordered_);
        totals_.count(next.verdict);
        writer.write(next);
    }

    const report_options& options_;
    measure_hint hint_;
    result_table table_;
    std::vector<result_file> inputs_;
    std::vector<row> unusable_;
    std::vector<std::size_t> order_;
    std::vector<value> ordered_;
    summary totals_;
};

}  // namespace detail::profile

/// An unusable file among several is one error row. A single JSON report of assay, from any job, is written again as
/// it is, which converts it to another format.
inline summary report_results(const std::vector<std::filesystem::path>& files, writer_ref writer,
                              const report_options& options = {}) {
    if (files.empty()) throw error("there are no files to report");
    sorted_by in_order(writer, options.sort);
    detail::profile::report_job job(options);
    for (const std::filesystem::path& path : files) {
        try {
            detail::profile::result_file input(path);
            if (files.size() == 1 && !options.best && options.best_per.empty() && input.is_own_report()) {
                report_reader reader(input.text());
                in_order.begin(reader.header());
                while (const auto next = reader.next()) in_order.write(*next);
                summary totals = reader.finish();
                in_order.end(totals);
                return totals;
            }
            job.survey(std::move(input));
        } catch (const error& problem) {
            if (files.size() == 1) throw;
            job.add_unusable(path, problem);
        }
    }
    return job.write(in_order);
}

}  // namespace assay::inline ASSAY_ABI
