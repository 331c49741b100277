/// The check job: judges a fresh log against a baseline by rules, with a row for each test case.
///
///     const assay::check_rules rules{{{"learns", {"loss={{float,tolerance=1%}}"}}}};
///     assay::check_log("run.log", "baseline.txt", rules, assay::pretty_writer(std::cout));
///
/// Each case streams both logs by itself, so memory does not grow with them. Standard library only.
#pragma once

#include <assay/baseline/check_rules.hpp>
#include <assay/baseline/detail/case_check.hpp>
#include <assay/baseline/log_comma.hpp>
#include <assay/core/detail/parallel.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct check_options {
    bool first_placeholder_only = false;  ///< A pattern's later placeholders need only be numbers.
    log_comma comma = log_comma::unknown;
    std::size_t threads = 0;  ///< 0 is one a core.
    progress_callback progress{};
};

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
    header.settings.push_back(comma_setting(options.comma));
    summary totals = check_summary(log, baseline);
    totals.warnings.insert(totals.warnings.end(), rules.warnings.begin(), rules.warnings.end());

    writer.begin(header);
    const auto judge = [&](std::size_t i) {
        return case_check{rules.cases[i], options.comma, options.first_placeholder_only}.run(fresh, stored);
    };
    detail::parallel_in_order(rules.cases.size(), options.threads, judge, [&](std::size_t i, case_findings findings) {
        findings.warn_if_cut(totals);
        const row next = std::move(findings).to_row(rules.cases[i].name);
        totals.count(next.verdict);
        writer.write(next);
        if (options.progress) options.progress(i + 1, rules.cases.size());
    });
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
