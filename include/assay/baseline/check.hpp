/// The check job: judges a fresh log against a baseline by rules, with a row for each test case.
///
///     const assay::check_rules rules{{{"learns", {"loss={{float,tolerance=1%}}"}}}};
///     assay::check_log("run.log", "baseline.txt", rules, assay::pretty_writer(std::cout));
///
/// Each case streams both logs by itself, so memory does not grow with them. Standard library only.
#pragma once

#include <assay/baseline/case_selection.hpp>
#include <assay/core/parallel.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct check_options {
    bool first_placeholder_only = false;  ///< A pattern's later placeholders need only be numbers.
    std::size_t threads = 0;              ///< 0 is one a core.
    progress_callback progress{};
};

namespace detail::baseline {

inline row run_case(const rereadable_file& log, const rereadable_file& baseline, const check_case& checked,
                    const check_options& options) {
    case_selection expected(baseline, checked);
    case_selection actual(log, checked);
    const auto compare = [&](std::vector<difference>& differences) {
        std::size_t first = 0;  // The pattern's first number among those of the line.
        for (const line_pattern& each : checked.patterns) {
            const std::vector<line_pattern::placeholder>& allowed = each.placeholders();
            for (std::size_t i = 0; i < allowed.size() && (i == 0 || !options.first_placeholder_only); ++i) {
                auto found = compare_numbers(expected.numbers()[first + i], actual.numbers()[first + i],
                                             allowed[i].absolute, allowed[i].relative);
                if (!found) continue;
                found->pattern = each.source();
                found->lead = each.literals()[i];
                differences.push_back(*found);
            }
            first += allowed.size();
        }
    };
    return pair_lines(expected, actual, compare).to_row(checked.name);
}

}  // namespace detail::baseline

/// A case passes when it selects at least one line, as many in both logs, and each pair's numbers agree.
inline summary check_log(const std::filesystem::path& log, const std::filesystem::path& baseline,
                         const check_rules& rules, writer_ref writer, const check_options& options = {}) {
    using namespace detail::baseline;
    if (rules.cases.empty()) throw error({rules.file}, "the rules have no test cases, so nothing can be checked");
    const rereadable_file fresh(log);
    const rereadable_file stored(baseline);
    report_header header = check_header(log, baseline);
    header.settings.push_back({"rules", rules.file});
    header.settings.push_back({"first_placeholder_only", options.first_placeholder_only});
    summary totals = check_summary(log, baseline);
    totals.warnings.insert(totals.warnings.end(), rules.warnings.begin(), rules.warnings.end());

    writer.begin(header);
    const auto judge = [&](std::size_t i) -> row {
        try {
            return run_case(fresh, stored, rules.cases[i], options);
        } catch (const error& problem) {
            return {rules.cases[i].name, verdict::error, problem.what()};
        }
    };
    detail::parallel_in_order(rules.cases.size(), options.threads, judge, [&](std::size_t i, const row& next) {
        totals.count(next.verdict);
        writer.write(next);
        if (options.progress) options.progress(i + 1, rules.cases.size());
    });
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
