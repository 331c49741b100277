/// Finds the rows of a history that a user means by a date or another label.
#pragma once

#include <assay/io/detail/text/date_text.hpp>
#include <assay/trend/history.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

struct row_range {
    std::size_t first = 0;
    std::size_t end = 0;
};

/// The empty range where a date would stand. After a row without a certain date, such as 0307, nobody can say.
inline row_range place_of_date(const history& runs, const std::vector<std::string>& labels, const std::string& date) {
    const auto later = std::find_if(labels.begin(), labels.end(), [&](const std::string& label) {
        return starts_with_iso_date(label) && label > date;
    });
    if (later != labels.begin() && !starts_with_iso_date(later[-1])) {
        throw error({runs.source}, "cannot tell whether the row labelled " + in_quotes(later[-1]) + " is before " +
                                       date + "; give a row's label");
    }
    const auto place = static_cast<std::size_t>(later - labels.begin());
    return {place, place};
}

/// The labels with Unix times as reports show them, which is how a user will give them.
inline std::vector<std::string> dated_labels(const history& runs) {
    std::vector<std::string> labels = runs.labels;
    if (!is_time_heading(runs.label_name)) return labels;
    for (std::string& label : labels) {
        if (is_unix_time(label)) label = unix_time_text(label);
    }
    return labels;
}

/// The newest neighbouring rows that have this label, this day, or a commit that starts so. A date that the history
/// lacks gives the empty range where it would stand.
inline row_range rows_labelled(const history& runs, std::string_view given) {
    constexpr std::size_t shortest_commit = 7;
    constexpr std::string_view utc = " UTC";
    const std::vector<std::string> dated = dated_labels(runs);
    const bool drops_zone = given.ends_with(utc) && dated != runs.labels;
    const std::optional<std::string> date = as_iso_date(given.substr(0, given.size() - (drops_zone ? utc.size() : 0)));
    const std::string wanted = date.value_or(std::string(given));
    const auto& labels = date ? dated : runs.labels;
    const bool exact = !date && std::find(labels.begin(), labels.end(), wanted) != labels.end();
    const auto matches = [&](const std::string& label) {
        return exact || wanted.size() < shortest_commit ? label == wanted : label.starts_with(wanted);
    };
    const auto newest = std::find_if(labels.rbegin(), labels.rend(), matches);
    if (newest != labels.rend()) {
        const auto before = std::find_if_not(newest, labels.rend(), matches);
        return {static_cast<std::size_t>(labels.rend() - before), static_cast<std::size_t>(labels.rend() - newest)};
    }
    if (date && !labels.empty() && starts_with_iso_date(labels.back())) return place_of_date(runs, labels, *date);
    if (const date_readings read = date_parts(given).readings(); !date && read.day_first && read.month_first) {
        throw error({runs.source}, in_quotes(given) + " may be " + *read.day_first + " or " + *read.month_first +
                                       "; give one of them");
    }
    throw error({runs.source}, "no row is labelled " + in_quotes(given) +
                                   (labels.empty() ? "" : "; the newest is " + in_quotes(labels.back())));
}

/// Numbers the first `count` rows so that neighbours with one label, such as a rerun, share a number.
inline std::vector<std::size_t> number_runs(const std::vector<std::string>& labels, std::size_t count) {
    std::vector<std::size_t> numbers(count);
    for (std::size_t i = 1; i < count; ++i) {
        numbers[i] = numbers[i - 1] + (labels[i] != labels[i - 1] || labels[i].empty() ? 1 : 0);
    }
    return numbers;
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
