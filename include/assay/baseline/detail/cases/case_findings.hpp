/// The check job's report: its columns, and a row made from what one case found in its pairs of lines.
#pragma once

#include <assay/baseline/detail/numbers/difference_text.hpp>
#include <assay/core/report.hpp>
#include <assay/io/detail/files/file.hpp>

#include <algorithm>
#include <filesystem>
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
                        {"failed_patterns", column_type::texts},
                        {"failed_fields", column_type::texts}},
            .settings = {{"log", path_text(log)}, {"baseline", path_text(baseline)}},
            .subject = path_text(log) + " against " + path_text(baseline)};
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
        if (++failed_pairs_ == 1) keep_cells(expected, actual, differences);
        // However many small misses came before, a field's first miss and the first NaN are worth showing.
        std::vector<difference> news;
        for (const difference& each : differences) {
            const bool new_field = count_field(field_of(each, actual.text));
            if ((each.is_nonfinite() && !std::exchange(nonfinite_seen_, true)) || new_field) news.push_back(each);
        }
        if (failed_pairs_ <= most_lines_shown) return add_cause(expected, actual, differences, news);
        if (!news.empty()) add_cause(expected, actual, news, news);
    }

    void add_missing(numbered_line expected) {
        add_unpaired(++missing_, "missing", "baseline", expected, line_mark::good);
    }
    void add_extra(numbered_line actual) { add_unpaired(++extra_, "extra", "log", actual, line_mark::bad); }

    /// The case could not be run to its end.
    void set_problem(std::string problem) { problem_ = std::move(problem); }

    /// A difference that fails nothing. The first becomes a warning.
    void note_harmless(numbered_line actual, const difference& found) {
        if (!harmless_.empty()) return;
        harmless_ = "log line " + std::to_string(actual.number) + ": " + describe(found, actual.text) +
                    ", though all the matches agree";
    }

    void add_warnings(summary& totals) const {
        const auto warn_once = [&](const std::string& text) {
            if (std::find(totals.warnings.begin(), totals.warnings.end(), text) == totals.warnings.end())
                totals.warnings.push_back(text);
        };
        if (!harmless_.empty()) warn_once(harmless_);
        // A number that lost its last digits may pass by chance. It is no failure, as editors drop a last line end too.
        if (ends_in_number_) warn_once("the log ends in a number without a line end: was it cut short?");
    }

    [[nodiscard]] row to_row(std::string name) && {
        if (problem_) return {std::move(name), verdict::error, *problem_};
        if (failed_pairs_ > 1) causes_.push_back(tally());
        if (pairs_ + missing_ == 0) causes_.emplace_back("no line of the baseline matches all the patterns");
        if (missing_ + extra_ != 0) {
            causes_.push_back("the log has " + counted(pairs_ + extra_, "line") + ", the baseline " +
                              count_text(pairs_ + missing_) + "; " + join(first_unpaired_, "; "));
        }
        causes_.insert(causes_.end(), later_causes_.begin(), later_causes_.end());
        row made{std::move(name), causes_.empty() ? verdict::pass : verdict::fail, join(causes_, "; ")};
        made.cells = {pairs_ + missing_, pairs_ + extra_, failed_pairs_};
        made.cells.insert(made.cells.end(), first_cells_.begin(), first_cells_.end());
        if (!fields_.empty()) made.cells.emplace_back(fields_);
        if (!evidence_.empty()) made.attachments.push_back({"Lines", annotated_text{std::move(evidence_)}});
        return made;
    }

private:
    static constexpr std::size_t most_differences_shown = 3;  // Of one pair, besides those that are news.
    static constexpr std::size_t most_lines_shown = 5;  // Of the pairs that differ, the missing and the extra lines.
    static constexpr std::size_t most_fields = 10;

    struct field_count {
        std::size_t pairs = 0;
        std::size_t newest_pair = 0;
    };

    /// True the first time that it meets a name.
    bool count_field(std::string_view name) {
        const auto index = static_cast<std::size_t>(std::find(fields_.begin(), fields_.end(), name) - fields_.begin());
        if (name.empty() || index == most_fields) return false;
        const bool is_new = index == fields_.size();
        if (is_new) {
            fields_.emplace_back(name);
            field_counts_.emplace_back();
        }
        if (std::exchange(field_counts_[index].newest_pair, pairs_) != pairs_) ++field_counts_[index].pairs;
        return is_new;
    }

    /// "40 of 50 pairs differ (loss in 40, grad norm in 3)"
    [[nodiscard]] std::string tally() const {
        std::vector<std::string> counts;
        for (std::size_t i = 0; i < fields_.size(); ++i)
            counts.push_back(fields_[i] + " in " + count_text(field_counts_[i].pairs));
        return count_text(failed_pairs_) + " of " + counted(pairs_, "pair") + " differ" +
               (counts.empty() ? "" : " (" + join(counts, ", ") + ")");
    }

    static annotated_line shown(const std::string& side, numbered_line line, std::string_view focus, line_mark mark) {
        return {side + ':' + std::to_string(line.number), excerpt(line.text, focus), mark};
    }

    void add_cause(numbered_line expected, numbered_line actual, const std::vector<difference>& differences,
                   const std::vector<difference>& news) {
        std::vector<std::string> parts;
        for (const difference& each : differences) {
            const auto is_same = [&](const difference& other) { return other.actual.data() == each.actual.data(); };
            if (parts.size() < most_differences_shown || std::any_of(news.begin(), news.end(), is_same))
                parts.push_back(describe(each, actual.text) + (causes_.empty() ? describe_distance(each) : ""));
        }
        // Short reports cut a message, so later pairs go after the counts.
        (causes_.empty() ? causes_ : later_causes_)
            .push_back("log line " + std::to_string(actual.number) + ", baseline line " +
                       std::to_string(expected.number) + ": " + join(parts, "; ") +
                       comma_doubt(differences.front().deciding_comma));
        evidence_.push_back(shown("baseline", expected, differences.front().expected, line_mark::good));
        evidence_.push_back(shown("log", actual, differences.front().actual, line_mark::bad));
    }

    void add_unpaired(std::size_t count, const std::string& kind, const std::string& side, numbered_line line,
                      line_mark mark) {
        if (count == 1)
            first_unpaired_.push_back("the first " + kind + " one is " + side + " line " + std::to_string(line.number));
        if (count <= most_lines_shown) evidence_.push_back(shown(side, line, {}, mark));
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
    std::string harmless_;
    std::vector<std::string> causes_;
    std::vector<std::string> later_causes_;
    std::vector<std::string> first_unpaired_;
    std::vector<std::string> fields_;  // Those that differ, in the order in which they began to.
    std::vector<field_count> field_counts_;
    std::vector<value> first_cells_;
    std::vector<annotated_line> evidence_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
