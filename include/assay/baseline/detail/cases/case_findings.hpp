/// The check job's report: its columns, and a row made from what one case found in its pairs of lines.
#pragma once

#include <assay/baseline/detail/numbers/difference_text.hpp>
#include <assay/core/report.hpp>
#include <assay/io/detail/files/file.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

inline report_header check_header(const std::filesystem::path& log, const std::filesystem::path& baseline) {
    return {.job = "check",
            .columns = {{"baseline_lines", column_type::integer, "", column_role::headline},
                        {"log_lines", column_type::integer, "", column_role::headline},
                        {"failed_pairs", column_type::integer},
                        {"baseline_line", column_type::integer},
                        {"log_line", column_type::integer},
                        {"expected", column_type::real},
                        {"actual", column_type::real},
                        {"limit", column_type::real},
                        {"excess", column_type::real},
                        {"failed_patterns", column_type::texts}},
            .settings = {{"log", path_text(log)}, {"baseline", path_text(baseline)}}};
}

inline field comma_setting(log_comma comma) { return {"comma", std::string(name_of(comma))}; }

inline summary check_summary(const std::filesystem::path& log, const std::filesystem::path& baseline) {
    summary totals{.fields = {{"baseline", path_text(baseline)}}, .notes = {"Baseline: " + path_text(baseline)}};
    if (std::error_code absent; std::filesystem::equivalent(log, baseline, absent)) {
        totals.warnings.emplace_back("the log is the baseline itself, so nothing can differ");
    }
    return totals;
}

struct numbered_line {
    std::string_view text{};
    std::size_t number = 0;
    bool unended = false;  ///< The file ends with it, without a line end.
};

/// What one case has found so far. It keeps only what it will show.
class case_findings {
public:
    void add_pair(numbered_line expected, numbered_line actual, const std::vector<difference>& differences) {
        ++pairs_;
        if (actual.unended && !expected.unended)
            ends_in_number_ = actual.text.ends_with('.') || is_digit(char_at(actual.text, actual.text.size() - 1));
        if (differences.empty()) return;
        // A value that turns NaN is worth showing, however many small misses came before it.
        const auto nonfinite =
            std::find_if(differences.begin(), differences.end(), std::mem_fn(&difference::is_nonfinite));
        const bool first_nonfinite = nonfinite != differences.end() && !std::exchange(nonfinite_seen_, true);
        if (++failed_pairs_ == 1) {
            keep_cells(expected, actual, differences);
            add_cause(expected, actual, differences);
        } else if (first_nonfinite) {
            add_cause(expected, actual, {*nonfinite});
        }
    }

    void add_missing(numbered_line expected) {
        if (missing_++ == 0) add_unpaired("missing", "baseline", expected, line_mark::good);
    }

    void add_extra(numbered_line actual) {
        if (extra_++ == 0) add_unpaired("extra", "log", actual, line_mark::bad);
    }

    /// The case could not be run to its end.
    void set_problem(std::string problem) { problem_ = std::move(problem); }

    /// A number that lost its last digits may pass by chance. It is only a warning, as editors drop a last line end
    /// too.
    void warn_if_cut(summary& totals) const {
        const std::string warning = "the log ends in a number without a line end: was it cut short?";
        if (ends_in_number_ && (totals.warnings.empty() || totals.warnings.back() != warning))
            totals.warnings.push_back(warning);
    }

    [[nodiscard]] row to_row(std::string name) && {
        if (problem_) return {std::move(name), verdict::error, *problem_};
        if (failed_pairs_ > 1)
            causes_.push_back(count_text(failed_pairs_) + " of " + counted(pairs_, "pair") + " differ");
        if (pairs_ + missing_ == 0) causes_.emplace_back("no line of the baseline matches all the patterns");
        if (missing_ + extra_ != 0) {
            causes_.push_back("the log has " + counted(pairs_ + extra_, "line") + ", the baseline " +
                              count_text(pairs_ + missing_) + "; " + join(first_unpaired_, "; "));
        }
        row made{std::move(name), causes_.empty() ? verdict::pass : verdict::fail, join(causes_, "; ")};
        made.cells = {pairs_ + missing_, pairs_ + extra_, failed_pairs_};
        made.cells.insert(made.cells.end(), first_cells_.begin(), first_cells_.end());
        if (!evidence_.empty()) made.attachments.push_back({"Lines", annotated_text{std::move(evidence_)}});
        return made;
    }

private:
    static constexpr std::size_t most_differences_shown = 3;

    static annotated_line shown(const std::string& side, numbered_line line, std::string_view focus, line_mark mark) {
        return {side + ':' + std::to_string(line.number), excerpt(line.text, focus), mark};
    }

    void add_cause(numbered_line expected, numbered_line actual, const std::vector<difference>& differences) {
        std::vector<std::string> parts;
        for (const difference& each : differences) {
            if (parts.size() < most_differences_shown) parts.push_back(describe(each, actual.text));
        }
        causes_.push_back("log line " + std::to_string(actual.number) + ", baseline line " +
                          std::to_string(expected.number) + ": " + join(parts, "; ") +
                          comma_doubt(differences.front().deciding_comma));
        evidence_.push_back(shown("baseline", expected, differences.front().expected, line_mark::good));
        evidence_.push_back(shown("log", actual, differences.front().actual, line_mark::bad));
    }

    void add_unpaired(const std::string& kind, const std::string& side, numbered_line line, line_mark mark) {
        first_unpaired_.push_back("the first " + kind + " one is " + side + " line " + std::to_string(line.number));
        evidence_.push_back(shown(side, line, {}, mark));
    }

    void keep_cells(numbered_line expected, numbered_line actual, const std::vector<difference>& differences) {
        const difference& first = differences.front();
        std::vector<std::string> patterns;
        for (const difference& each : differences) {
            if (!each.pattern.empty() && (patterns.empty() || patterns.back() != each.pattern)) {
                patterns.emplace_back(each.pattern);
            }
        }
        first_cells_ = {expected.number,
                        actual.number,
                        first.numeric ? value(first.expected_number) : value(),
                        first.numeric ? value(first.actual_number) : value(),
                        first.distance ? value(first.limit) : value(),
                        first.distance ? value(*first.distance - first.limit) : value(),
                        patterns.empty() ? value() : value(patterns)};
    }

    std::size_t pairs_ = 0;
    std::size_t failed_pairs_ = 0;
    std::size_t missing_ = 0;
    std::size_t extra_ = 0;
    bool nonfinite_seen_ = false;
    bool ends_in_number_ = false;
    std::optional<std::string> problem_;
    std::vector<std::string> causes_;
    std::vector<std::string> first_unpaired_;
    std::vector<value> first_cells_;
    std::vector<annotated_line> evidence_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
