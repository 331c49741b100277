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
        case_selection expected(baseline, checked, comma, first_placeholder_only);
        case_selection actual(log, checked, comma, first_placeholder_only);
        for (;;) {
            const bool has_expected = expected.advance();
            const bool has_actual = actual.advance();
            if (has_expected && has_actual) {
                findings.add_pair(expected.line(), actual.line(), compare(expected, actual, findings));
            } else if (has_expected) {
                findings.add_missing(expected.line());
            } else if (has_actual) {
                findings.add_extra(actual.line());
            } else {
                return;
            }
        }
    }

    std::vector<difference> compare(const case_selection& expected, const case_selection& actual,
                                    case_findings& findings) const {
        std::vector<difference> differences;
        for (std::size_t i = 0; i < checked.patterns.size(); ++i) {
            const line_matcher& matcher = matcher_of(checked.patterns[i]);
            const std::vector<std::string_view>& wanted = expected.numbers(i);
            const std::vector<std::string_view>& given = actual.numbers(i);
            const std::size_t per_match = matcher.placeholders().size();
            const auto miss = [&](std::size_t in_wanted, std::size_t in_given) {
                const number_tolerance allowed = matcher.placeholders()[in_wanted % per_match].allowed;
                return compare_written_numbers(wanted[in_wanted], given[in_given], allowed, comma);
            };
            if (wanted.size() == given.size()) {
                for (std::size_t n = 0; n < wanted.size() && (n == 0 || !first_placeholder_only); ++n) {
                    if (const auto found = miss(n, n)) differences.emplace_back(*found).pattern = matcher.source();
                }
                continue;
            }
            // The matches cannot be paired, so each must agree with the other line's first.
            bool agree = true;
            for (std::size_t n = 0; n < wanted.size(); ++n) agree = agree && !miss(n, n % per_match);
            for (std::size_t n = 0; n < given.size(); ++n) agree = agree && !miss(n % per_match, n);
            const difference uneven{.expected = wanted.back(),
                                    .actual = given.back(),
                                    .pattern = matcher.source(),
                                    .expected_matches = wanted.size() / per_match,
                                    .actual_matches = given.size() / per_match};
            agree ? findings.note_harmless(actual.line(), uneven) : differences.push_back(uneven);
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
        findings.add_warnings(totals);
        const row next = std::move(findings).to_row(rules.cases[i].name);
        totals.count(next.verdict);
        writer.write(next);
        if (options.progress) options.progress(i + 1, rules.cases.size());
    });
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
