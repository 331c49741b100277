/// What a history's labels say of its order, and of rows that may be no runs.
#pragma once

#include <assay/io/detail/text/date_text.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

/// Whether dated rows are followed only by labels without digits, as a footer's are.
inline bool ends_in_words(const std::vector<std::string>& labels) {
    const auto last_run = std::find_if(labels.rbegin(), labels.rend(), [](const std::string& label) {
        return std::any_of(label.begin(), label.end(), is_digit);
    });
    return last_run != labels.rbegin() && last_run != labels.rend() && starts_with_iso_date(*last_run);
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
            if (before == after) continue;
            if (starts_with_iso_date(before) && starts_with_iso_date(after)) {
                ++(natural_less(after, before) ? back : forward);
                const bool earlier_day = after.substr(0, iso_date_size) < before.substr(0, iso_date_size);
                if (earlier_day && !first_earlier_date) first_earlier_date = i;
            } else if (const date_readings from = likely_date(before), to = likely_date(after);
                       from.day_first && to.day_first) {
                count_either_way(from, to);
            } else {
                ++(without_digits(before) == without_digits(after) && natural_less(after, before) ? back : forward);
            }
        }
    }

    /// Labels without a year go back once in a while.
    [[nodiscard]] bool is_newest_first() const noexcept { return back >= 3 && back > 10 * forward; }

private:
    /// Also takes 18-Jan and 18.01.24, which are too doubtful to respell. Both readings are set, or neither.
    static date_readings likely_date(std::string_view label) {
        date_readings read = date_parts(label).readings();
        if (!read.day_first && !read.month_first) {
            const bool dotted = label.size() == 8 && label[2] == '.' && label[5] == '.';
            const bool named = std::any_of(label.begin(), label.end(), is_letter);
            if (dotted) read = date_parts(concat({label.substr(0, 6), "20", label.substr(6)})).readings();
            if (named) read = date_parts(concat({label, " 2000"})).readings();
        }
        return {read.day_first ? read.day_first : read.month_first,
                read.month_first ? read.month_first : read.day_first};
    }

    static std::string without_digits(std::string_view label) {
        std::string rest(label);
        std::erase_if(rest, is_digit);
        return rest;
    }

    /// The likes of 01/02/2024 count only where both readings agree on the direction.
    void count_either_way(const date_readings& before, const date_readings& after) {
        if ((after.day_first < before.day_first) != (after.month_first < before.month_first)) return;
        ++(after.day_first < before.day_first ? back : forward);
    }
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
