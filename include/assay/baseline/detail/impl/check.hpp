/// The bodies of baseline/check.hpp.
#pragma once

#include <assay/baseline/check.hpp>
#include <assay/baseline/detail/cases/case_findings.hpp>
#include <assay/baseline/detail/cases/case_selection.hpp>
#include <assay/core/detail/parallel.hpp>

#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail::baseline {

/// Runs one test case: the k-th line that it selects in the fresh log is judged against the k-th in the baseline.
struct case_check {
    const check_case& checked;
    log_comma comma;
    bool first_placeholder_only;

    [[nodiscard]] case_findings run(const rereadable_file& log, const rereadable_file& baseline) const {
        case_findings findings;
        try {
            pair_lines(log, baseline, findings);
        } catch (const error& problem) {
            findings.set_problem(problem.what());
        }
        return findings;
    }

    void pair_lines(const rereadable_file& log, const rereadable_file& baseline, case_findings& findings) const {
        case_selection expected(baseline, checked, comma);
        case_selection actual(log, checked, comma);
        for (;;) {
            const bool has_expected = expected.advance();
            const bool has_actual = actual.advance();
            if (has_expected && has_actual) {
                findings.add_pair(expected.line(), actual.line(), compare(expected, actual));
            } else if (has_expected) {
                findings.add_missing(expected.line());
            } else if (has_actual) {
                findings.add_extra(actual.line());
            } else {
                return;
            }
        }
    }

    [[nodiscard]] std::vector<difference> compare(const case_selection& expected, const case_selection& actual) const {
        std::vector<difference> differences;
        std::size_t first = 0;  // The pattern's first number among those of the line.
        for (const line_pattern& each : checked.patterns) {
            const line_matcher& matcher = matcher_of(each);
            const std::vector<line_matcher::placeholder>& places = matcher.placeholders();
            for (std::size_t i = 0; i < places.size() && (i == 0 || !first_placeholder_only); ++i) {
                const std::string_view wanted = expected.numbers()[first + i];
                const std::string_view given = actual.numbers()[first + i];
                if (wanted == given) continue;
                auto found = compare_written_numbers(wanted, given, places[i].allowed, comma);
                if (!found) continue;
                found->pattern = each.source();
                found->lead = matcher.literals()[i];
                differences.push_back(*found);
            }
            first += places.size();
        }
        return differences;
    }
};

}  // namespace detail::baseline

ASSAY_API summary check_log(const std::filesystem::path& log, const std::filesystem::path& baseline,
                            const check_rules& rules, writer_ref writer, const check_options& options) {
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
