/// The bodies of profile/report.hpp: joins files of results into one report. Opt-in: link assay::json.
#pragma once

#include <assay/io/report_reader.hpp>
#include <assay/profile/detail/report/best_results.hpp>
#include <assay/profile/detail/report/shard_tally.hpp>
#include <assay/profile/report.hpp>
#include <assay/results/detail/result_file.hpp>
#include <assay/write/detail/text/row_sorter.hpp>
#include <assay/write/sorted_by.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::profile {

class report_job {
public:
    explicit report_job(const report_options& options)
        : options_(options), hint_(results::checked_hint(options.value, options.unit)) {}

    /// The first pass. A file that proves unusable adds no column.
    void read_columns(results::result_file input) {
        results::result_table widened = table_;
        input.read(hint_, widened);
        for (std::string& each : std::exchange(widened.warnings, {})) file_warnings_.push_back(std::move(each));
        table_ = std::move(widened);
        if (input.is_own_report()) shards_.add(report_reader(input.text()).header());
        inputs_.push_back(std::move(input));
    }

    void add_unusable(const std::filesystem::path& path, const error& problem) {
        unusable_.push_back({path_text(path), verdict::error, problem.what()});
        totals_.warnings.emplace_back(problem.what());
    }

    summary write(writer_ref writer) {
        if (inputs_.empty()) throw error(join(totals_.warnings, "; "));
        totals_.warnings.insert(totals_.warnings.end(), file_warnings_.begin(), file_warnings_.end());
        if (!options_.value.empty()) static_cast<void>(chosen_measure());
        std::optional<best_results> best;
        if (options_.best || !options_.best_per.empty()) best = choose_best();
        writer.begin(header());
        const std::size_t total = table_.row_count();
        table_.forget_rows();
        table_.on_row = [&](row& next) {
            if (options_.progress) options_.progress(table_.row_count(), total);
            return best ? best->add(next) : write_row(next, writer);
        };
        for (const results::result_file& input : inputs_) input.read(hint_, table_);
        if (best) {
            const std::size_t hidden = best->release([&](row& next) { write_row(next, writer); });
            totals_.notes.push_back("The best for each of " + counted(totals_.total(), "problem") + ", from " +
                                    counted(total, "result"));
            if (hidden != 0)
                totals_.warnings.push_back("left out beside the best: " + counted(hidden, "failed result"));
        }
        totals_.notes.insert(totals_.notes.end(), table_.guesses.begin(), table_.guesses.end());
        for (row& each : unusable_) write_row(each, writer);
        shards_.warn(totals_);
        writer.end(totals_);
        return totals_;
    }

private:
    report_header header() {
        report_header made{.job = "report", .subject = inputs_.front().name()};
        if (inputs_.size() > 1) made.subject += " and " + counted(inputs_.size() - 1, "more file");
        order_ = table_.order();
        for (const std::size_t i : order_) made.columns.push_back(table_.report_column(i));
        for (const bool higher : {true, false}) {
            std::vector<std::string> names;
            for (const auto& [name, stated] : table_.more_is_better) {
                if (stated == higher && stated != results::is_rate_heading(name)) names.push_back(name);
            }
            if (!names.empty())
                made.settings.push_back(
                    {std::string(higher ? results::higher_setting : results::lower_setting), std::move(names)});
        }
        for (const auto& [kind, arguments] : table_.kinds()) {
            made.settings.push_back({std::string(results::arguments_setting) + kind, arguments});
        }
        return made;
    }

    /// Throws unless there is one.
    [[nodiscard]] results::measured_column chosen_measure() const {
        results::measured_column chosen(options_.value);
        chosen.update(table_.columns());
        chosen.require(table_.columns(), inputs_.front().name());
        chosen.require_only_time(table_.columns(), "they cannot be ranked");
        return chosen;
    }

    [[nodiscard]] best_results choose_best() {
        const std::vector<results::input_column>& columns = table_.columns();
        std::vector<std::size_t> problem;
        bool by_name = false;
        for (const std::string& name : options_.best_per) {
            by_name = by_name || name == "name";
            if (name != "name") problem.push_back(named_column({columns.begin(), columns.end()}, name));
        }
        for (std::size_t i = 0; options_.best_per.empty() && i < columns.size(); ++i) {
            if (columns[i].identifies() && columns[i].use != results::column_use::method) problem.push_back(i);
        }
        if (problem.empty() && !by_name) {
            totals_.warnings.emplace_back(
                "no column tells problems apart, so all results are rivals; --best-per name keeps the best of each");
        }
        const results::measured_column ranked = chosen_measure();
        const bool higher_is_better = results::chosen_direction(options_.higher_is_better, options_.lower_is_better)
                                          .value_or(ranked.stated_direction(table_).value_or(ranked.is_rate()));
        return {ranked, std::move(problem), by_name, higher_is_better};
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
    results::measure_hint hint_;
    results::result_table table_;
    std::vector<results::result_file> inputs_;
    std::vector<row> unusable_;
    std::vector<std::string> file_warnings_;
    std::vector<std::size_t> order_;
    std::vector<value> ordered_;
    shard_tally shards_;
    summary totals_;
};

/// Passes one of assay's own reports on as it is, with a warning if it is a shard.
inline summary pass_on_report(report_reader reader, writer_ref writer) {
    writer.begin(reader.header());
    while (const std::optional<row> next = reader.next()) writer.write(*next);
    summary totals = reader.finish();
    shard_tally shards;
    shards.add(reader.header());
    shards.warn(totals);
    writer.end(totals);
    return totals;
}

}  // namespace detail::profile

ASSAY_API summary report_results(const std::vector<std::filesystem::path>& files, writer_ref writer,
                                 const report_options& options) {
    if (files.empty()) throw error("there are no files to report");
    sorted_by in_order(writer, options.sort);
    detail::profile::report_job job(options);
    for (const std::filesystem::path& path : files) {
        try {
            detail::results::result_file input(path, options.decompress);
            if (files.size() == 1 && !options.best && options.best_per.empty() && input.is_own_report()) {
                return detail::profile::pass_on_report(report_reader(input.text()), in_order);
            }
            job.read_columns(std::move(input));
        } catch (const error& problem) {
            if (files.size() == 1) throw;
            job.add_unusable(path, problem);
        }
    }
    return job.write(in_order);
}

}  // namespace assay::inline ASSAY_ABI
