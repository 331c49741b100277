/// Finds the rows of a history that a user means by a date or another label.
#pragma once

#include <assay/io/date_text.hpp>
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

/// The newest neighbouring rows that have this label, this day, or a commit that starts so. A date that the history
/// lacks gives the empty range where it would stand.
inline row_range rows_labelled(const history& runs, std::string_view given) {
    constexpr std::size_t shortest_commit = 7;
    const std::optional<std::string> date = as_iso_date(given);
    const std::string wanted = date.value_or(std::string(given));
    const auto& labels = runs.labels;
    const bool exact = !date && std::find(labels.begin(), labels.end(), wanted) != labels.end();
    const auto matches = [&](const std::string& label) {
        return exact || wanted.size() < shortest_commit ? label == wanted : label.starts_with(wanted);
    };
    const auto newest = std::find_if(labels.rbegin(), labels.rend(), matches);
    if (newest != labels.rend()) {
        const auto before = std::find_if_not(newest, labels.rend(), matches);
        return {static_cast<std::size_t>(labels.rend() - before), static_cast<std::size_t>(labels.rend() - newest)};
    }
    if (!date || labels.empty() || !starts_with_iso_date(labels.back())) {
        throw error({runs.source}, "no row is labelled " + in_quotes(given) +
                                       (labels.empty() ? "" : "; the newest is " + in_quotes(labels.back())));
    }
    const auto later = std::find_if(labels.begin(), labels.end(), [&](const std::string& label) {
        return starts_with_iso_date(label) && label > wanted;
    });
    const auto place = static_cast<std::size_t>(later - labels.begin());
    return {place, place};
}

/// How often the labels go forward and back, where they are dates or numbers.
struct label_order {
    std::size_t forward = 0;
    std::size_t back = 0;
    std::optional<std::size_t> first_earlier_date{};

    explicit label_order(const std::vector<std::string>& labels) {
        for (std::size_t i = 1; i < labels.size(); ++i) {
            const std::string_view before = labels[i - 1];
            const std::string_view after = labels[i];
            if (starts_with_iso_date(before) && starts_with_iso_date(after)) {
                const int order = after.substr(0, iso_date_size).compare(before.substr(0, iso_date_size));
                forward += order > 0 ? 1 : 0;
                back += order < 0 ? 1 : 0;
                if (order < 0 && !first_earlier_date) first_earlier_date = i;
            } else if (before != after) {
                ++(all_digits(before) && all_digits(after) && natural_less(after, before) ? back : forward);
            }
        }
    }

    /// Labels without a year go back once in a while.
    [[nodiscard]] bool is_newest_first() const noexcept { return back >= 3 && back > 10 * forward; }
};

/// Numbers the first `count` rows so that neighbours with one label, such as a rerun, share a number.
inline std::vector<std::size_t> number_runs(const std::vector<std::string>& labels, std::size_t count) {
    std::vector<std::size_t> numbers(count);
    for (std::size_t i = 1; i < count; ++i) {
        numbers[i] = numbers[i - 1] + (labels[i] != labels[i - 1] || labels[i].empty() ? 1 : 0);
    }
    return numbers;
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
