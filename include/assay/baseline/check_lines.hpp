/// The check job without rules: a fresh log against its baseline, line by line. Needs the headers of Boost.Regex.
///
///     assay::check_lines("run.log", "baseline.txt", assay::pretty_writer(std::cout), {.rtol = 1e-3});
///
/// Words must be equal and numbers close. Timestamps, durations, rates, blanks and blank lines do not count.
#pragma once

#include <assay/baseline/line_pairing.hpp>
#include <assay/baseline/line_tokens.hpp>
#include <assay/baseline/log_scanner.hpp>
#include <assay/core/writer.hpp>
#include <assay/io/pattern.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct line_check_options {
    double rtol = 0;  ///< A number passes if |fresh - baseline| <= atol + rtol * |baseline|.
    double atol = 0;
    std::vector<std::string> ignore{};  ///< Regular expressions whose matches are blanked in both logs.
    bool mask_timings = true;
};

namespace detail::baseline {

/// Steps through the lines that still hold something once the ignored parts are blanked.
class masked_lines {
public:
    masked_lines(const std::filesystem::path& log, const std::vector<pattern>& ignored)
        : lines_(log), ignored_(ignored) {}

    bool advance() {
        while (const auto next = lines_.next_line()) {
            masked_ = line_ = *next;
            if (!ignored_.empty()) blank_ignored();
            if (!trim(masked_).empty()) return true;
        }
        return false;
    }

    [[nodiscard]] numbered_line line() const noexcept { return {line_, lines_.line_number()}; }
    [[nodiscard]] std::string_view masked() const noexcept { return masked_; }

    /// The part of line() that a part of masked() stands for.
    [[nodiscard]] std::string_view unmasked(std::string_view part) const {
        return line_.substr(static_cast<std::size_t>(part.data() - masked_.data()), part.size());
    }

private:
    void blank_ignored() {
        copy_ = line_;
        try {
            for (const pattern& each : ignored_) {
                each.for_each_match(line_, [&](const pattern_match& found) {
                    copy_.replace(found.start(), found.text().size(), found.text().size(), ' ');
                });
            }
        } catch (const error& problem) {
            throw error(lines_.where(), problem.what());
        }
        masked_ = copy_;
    }

    log_scanner lines_;
    const std::vector<pattern>& ignored_;
    std::string_view line_;
    std::string_view masked_;
    std::string copy_;
};

inline case_findings pair_masked_lines(masked_lines& expected, masked_lines& actual,
                                       const line_check_options& options) {
    return pair_lines(expected, actual, [&](std::vector<difference>& differences) {
        if (expected.masked() == actual.masked()) return;
        compare_tokens({expected.masked(), options.mask_timings}, {actual.masked(), options.mask_timings}, options.atol,
                       options.rtol, differences);
        for (difference& each : differences) {
            each.expected = expected.unmasked(each.expected);
            each.actual = actual.unmasked(each.actual);
        }
    });
}

}  // namespace detail::baseline

/// The report has one row, "all lines". Lines pair in order and are never realigned.
inline summary check_lines(const std::filesystem::path& log, const std::filesystem::path& baseline, writer_ref writer,
                           const line_check_options& options = {}) {
    using namespace detail::baseline;
    for (const double tolerance : {options.rtol, options.atol}) {
        if (detail::is_finite(tolerance) && tolerance >= 0) continue;
        throw error("a tolerance must be a finite number from 0 up, not " + detail::exact_text(tolerance));
    }
    const std::vector<pattern> ignored(options.ignore.begin(), options.ignore.end());
    masked_lines actual(log, ignored);
    masked_lines expected(baseline, ignored);
    case_findings findings = pair_masked_lines(expected, actual, options);
    if (findings.baseline_is_empty()) throw error({detail::path_text(baseline)}, "the baseline has no line to compare");

    report done{check_header(log, baseline), {std::move(findings).to_row("all lines")}, check_summary(log, baseline)};
    done.header.settings.insert(done.header.settings.end(), {{"rtol", options.rtol},
                                                             {"atol", options.atol},
                                                             {"ignore", options.ignore},
                                                             {"mask_timings", options.mask_timings}});
    done.summary.count(done.rows.front().verdict);
    write_report(done, writer);
    return done.summary;
}

}  // namespace assay::inline ASSAY_ABI
