/// One series as a row of the report: its verdict, its cells, and the sentence that says what happened.
#pragma once

#include <assay/core/report.hpp>
#include <assay/io/detail/text/date_text.hpp>
#include <assay/trend/detail/judge/assessment.hpp>
#include <assay/trend/history.hpp>
#include <assay/write/detail/text/row_text.hpp>

#include <range/v3/range/conversion.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/transform.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

inline std::vector<column> trend_columns() {
    using enum column_type;
    return {{"status", text, "", column_role::headline},
            {"level", real, "", column_role::headline},
            {"reference", real},
            {"change", real, "%", column_role::headline},
            {"since", text, "", column_role::headline},
            {"newest", real},
            {"points", integer},
            {"change_points", integers},
            {"change_labels", texts}};
}

/// Nothing when `from` is zero.
inline std::optional<double> percent_change(double from, double to) {
    return from != 0 ? std::optional(100 * (to - from) / std::abs(from)) : std::nullopt;
}

/// "+11.7%"
inline std::string change_text(double from, double to) {
    const std::optional<double> percent = percent_change(from, to);
    return (to > from ? "+" : "-") + (percent ? percent_text(std::abs(*percent) / 100) : brief_real(std::abs(to)));
}

/// A row's label in a sentence.
inline std::string label_text(const history& runs, std::size_t row_index) {
    const std::string& text = runs.labels[row_index];
    if (is_unix_time(text) && is_time_heading(runs.label_name)) return text + " (" + unix_time_text(text) + " UTC)";
    return text.empty() ? "row " + std::to_string(row_index) : text;
}

/// What judging a series needs besides its values.
struct series_settings {
    criterion limit{};
    std::size_t accepted_row = 0;  ///< Earlier values are no reference.
    bool fail_on_suspect = false;
    bool may_be_score = false;  ///< Lower is better only for want of the user's word, and the name suggests otherwise.
    bool levels_decide = false;
};

class series_row {
public:
    /// `change_points` index `seen`. `run_of_row` ends with the last row that is judged.
    series_row(const history& runs, const observations& seen, std::span<const std::size_t> change_points,
               std::span<const std::size_t> run_of_row, const series_settings& terms)
        : runs_(runs), seen_(seen), change_points_(change_points), settings_(terms) {
        first_ = static_cast<std::size_t>(std::lower_bound(seen.rows.begin(), seen.rows.end(), terms.accepted_row) -
                                          seen.rows.begin());
        const auto judged = std::span(seen.values).subspan(first_);
        if (!judged.empty()) {
            const auto later = change_points | ranges::views::filter([&](std::size_t at) { return at > first_; }) |
                               ranges::views::transform([&](std::size_t at) { return at - first_; }) |
                               ranges::to_vector;
            course_ = find_course(judged, later, terms.limit, terms.levels_decide);
            expected_ = expected_if_suspect(judged, course_->present, terms.limit);
        }
        if (!seen.rows.empty()) runs_missed_ = runs_missed(seen.rows, run_of_row);
    }

    [[nodiscard]] bool is_suspect() const noexcept { return expected_ || doubtful() || runs_missed_ != 0; }
    [[nodiscard]] bool improved() const noexcept { return course_ && course_->stands == standing::improved; }
    [[nodiscard]] bool fell_to_zero() const noexcept { return improved() && course_->present.height == 0; }

    [[nodiscard]] row make(const std::string& name) const {
        const auto row_of = [&](std::size_t at) { return static_cast<std::int64_t>(seen_.rows[at]); };
        const auto label_of = [&](std::size_t at) { return runs_.labels[seen_.rows[at]]; };
        const course* const way = course_ ? &*course_ : nullptr;
        const bool has_changed = regressed() || improved();
        return {
            name,
            outcome(),
            message(),
            {status(), way != nullptr ? way->present.height : value(), way != nullptr ? way->reference.height : value(),
             way != nullptr ? value(percent_change(way->reference.height, way->present.height)) : value(),
             has_changed ? label_of(first_ + (way->drifted ? way->reference.position : way->largest_step)) : value(),
             seen_.values.empty() ? value() : seen_.values.back(), seen_.values.size(),
             change_points_ | ranges::views::transform(row_of) | ranges::to_vector,
             change_points_ | ranges::views::transform(label_of) | ranges::to_vector}};
    }

private:
    [[nodiscard]] bool regressed() const noexcept { return course_ && course_->stands == standing::regressed; }
    [[nodiscard]] bool doubtful() const noexcept { return course_ && course_->stands == standing::doubtful; }
    [[nodiscard]] bool too_short() const noexcept { return seen_.values.size() <= fewest_earlier_values; }

    [[nodiscard]] verdict outcome() const noexcept {
        if (regressed() || (is_suspect() && settings_.fail_on_suspect)) return verdict::fail;
        return is_suspect() || too_short() ? verdict::skip : verdict::pass;
    }

    [[nodiscard]] std::string_view status() const noexcept {
        if (regressed()) return "regressed";
        if (runs_missed_ != 0) return "stopped";
        if (expected_ || doubtful()) return "suspect";
        return too_short() ? "new" : "ok";
    }

    /// Of the value at `position` among those judged.
    [[nodiscard]] std::string label(std::size_t position) const { return label_of_row(seen_.rows[first_ + position]); }

    [[nodiscard]] std::string label_of_row(std::size_t row_index) const { return label_text(runs_, row_index); }

    [[nodiscard]] std::string message() const {
        std::vector<std::string> parts;
        if (regressed()) parts.push_back(regression_text());
        if (doubtful()) parts.push_back("suspect: " + regression_text() + ", though noise could explain it");
        if (runs_missed_ != 0) {
            parts.push_back("suspect: stopped arriving after " + label_of_row(seen_.rows.back()) + ", " +
                            counted(runs_missed_, "run") + " ago");
        }
        if (expected_) {
            parts.push_back("suspect: " + brief_real(seen_.values.back()) + " at " + label_of_row(seen_.rows.back()) +
                            ", where " + brief_real(*expected_) + " is usual (" +
                            change_text(*expected_, seen_.values.back()) + ")");
        }
        if (improved()) parts.push_back("got better" + course_text(""));
        if (parts.empty() && too_short()) parts.push_back(counted(seen_.values.size(), "value") + ": too few to judge");
        if (settings_.accepted_row != 0) parts.push_back("accepted at " + label_of_row(settings_.accepted_row));
        return join(parts, "; ");
    }

    [[nodiscard]] std::string regression_text() const {
        return "got worse" + course_text(", limit " + percent_text(settings_.limit.threshold));
    }

    /// " at 2024-03-07: from 100 to 112 (+12%)", with `remark` after the percentage.
    [[nodiscard]] std::string course_text(const std::string& remark) const {
        const std::vector<std::size_t>& steps = course_->steps;
        std::string when;
        if (steps.size() == 1) when = " at " + label(steps.front());
        if (steps.size() > 1) {
            when = " in " + counted(steps.size(), "step") + (steps.size() == 2 ? ", at " : " between ") +
                   label(steps.front()) + " and " + label(steps.back());
        }
        if (steps.size() > 2) when += ", most at " + label(course_->largest_step);
        if (course_->drifted)
            when += (steps.empty() ? " by drift since " : " and by drift since ") + label(course_->reference.position);
        const double from = course_->reference.height;
        const double to = course_->present.height;
        return when + ": from " + brief_real(from) + " to " + brief_real(to) + " (" + change_text(from, to) + remark +
               ")";
    }

    const history& runs_;
    const observations& seen_;
    std::span<const std::size_t> change_points_;
    series_settings settings_;
    std::size_t first_ = 0;  // The first value that is judged.
    std::optional<course> course_;
    std::optional<double> expected_;
    std::size_t runs_missed_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
