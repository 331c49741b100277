/// Spells a new row's date as a history's other rows spell theirs.
#pragma once

#include <assay/io/detail/text/date_text.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

struct date_style {
    enum class month_form { two_digits, number, short_name, name };

    std::string_view order;  ///< "dmy"
    month_form month;
    bool two_digit_day;
    bool two_digit_year;
    std::array<std::string_view, 3> marks;  ///< What follows each part.
    std::string_view weekday;  ///< The one that stands first in the newest label, if any, and what follows it.
    std::string_view weekday_mark;

    /// Only the day of `iso`.
    [[nodiscard]] std::string spell(std::string_view iso) const {
        std::string text = weekday.empty() ? "" : concat({spell_weekday(iso), weekday_mark});
        for (std::size_t i = 0; i < order.size(); ++i) {
            if (order[i] == 'y') text += two_digit_year ? iso.substr(2, 2) : iso.substr(0, 4);
            if (order[i] == 'm') text += spell_month(iso.substr(5, 2));
            if (order[i] == 'd') text += two_digit_day ? iso.substr(8, 2) : unpadded(iso.substr(8, 2));
            text += marks[i];
        }
        return text;
    }

    /// Whether `label`, which is read as `iso`, is in this style.
    [[nodiscard]] bool fits(std::string_view label, std::string_view iso) const {
        const std::string day = spell(iso);
        return equal_ignoring_case(label.substr(0, day.size()), day) &&
               (label.size() == day.size() || !is_digit(label[day.size()]));
    }

private:
    static std::string_view unpadded(std::string_view digits) { return digits.substr(digits[0] == '0' ? 1 : 0); }

    [[nodiscard]] std::string_view spell_weekday(std::string_view iso) const {
        using namespace std::chrono;
        const auto part = [&](std::size_t at, std::size_t size) {
            return parse_integer<unsigned>(iso.substr(at, size)).value_or(1);
        };
        const sys_days date = year(static_cast<int>(part(0, 4))) / std::chrono::month(part(5, 2)) / day(part(8, 2));
        return weekday_names[std::chrono::weekday(date).c_encoding()].substr(
            0, weekday.size() == 3 ? 3 : std::string_view::npos);
    }

    [[nodiscard]] std::string_view spell_month(std::string_view digits) const {
        const std::size_t index = parse_integer<std::size_t>(digits).value_or(0) - 1;
        if (month == month_form::two_digits || index >= month_names.size()) return digits;
        if (month == month_form::number) return unpadded(digits);
        return month == month_form::name ? month_names[index] : month_names[index].substr(0, 3);
    }
};

/// Every style with the punctuation of `label`, the more usual ones first.
inline std::vector<date_style> styles_like(std::string_view label) {
    const auto in_part = [](char c) { return is_digit(c) || is_letter(c); };
    const std::string_view weekday = starts_with_weekday(label) ? take_while(label, is_letter) : "";
    const std::string_view weekday_mark = take_while(label, std::not_fn(in_part));
    std::array<std::string_view, 3> marks;
    for (std::string_view& mark : marks) {
        take_while(label, in_part);
        mark = take_while(label, std::not_fn(in_part));
    }
    marks[2] = marks[2].substr(0, marks[2].find_first_of(" ,"));

    using enum date_style::month_form;
    constexpr std::array<std::pair<date_style::month_form, bool>, 8> forms{{{two_digits, true},
                                                                            {number, false},
                                                                            {two_digits, false},
                                                                            {number, true},
                                                                            {short_name, false},
                                                                            {short_name, true},
                                                                            {name, false},
                                                                            {name, true}}};
    std::vector<date_style> styles;
    for (const std::string_view order : {"ymd", "dmy", "mdy"}) {
        for (const auto& [month, two_digit_day] : forms) {
            styles.push_back({order, month, two_digit_day, false, marks, weekday, weekday_mark});
            if (order != "ymd") styles.push_back({order, month, two_digit_day, true, marks, weekday, weekday_mark});
        }
    }
    return styles;
}

/// The style of the newest label. Older ones settle what it leaves open, such as zeros before single digits.
/// `read` is `written` with its dates respelled. Nothing if day and month cannot be told apart.
inline std::optional<date_style> newest_style(const std::vector<std::string>& written,
                                              const std::vector<std::string>& read) {
    constexpr std::size_t most_consulted = 1000;
    if (!starts_with_iso_date(read.back())) return std::nullopt;
    std::vector<date_style> styles = styles_like(written.back());
    for (std::size_t age = 0; age < (std::min)(read.size(), most_consulted) && styles.size() > 1; ++age) {
        const std::size_t i = read.size() - 1 - age;
        const auto misfits = [&](const date_style& style) { return !style.fits(written[i], read[i]); };
        if (starts_with_iso_date(read[i]) && (age == 0 || !std::all_of(styles.begin(), styles.end(), misfits))) {
            std::erase_if(styles, misfits);
        }
    }
    // With dots the day comes first, so 01.01.2024 leaves no doubt.
    std::erase_if(styles, [](const date_style& style) { return style.order == "mdy" && style.marks[0] == "."; });
    if (styles.empty() || styles.front().order != styles.back().order) return std::nullopt;
    return styles.front();
}

struct spelled_label {
    std::string text;
    bool order_unknown = false;  ///< It stands as given, since the history's dates could be day or month first.
};

/// Whether `text`, as one more label, is read as `iso` and leaves the dates before it their meaning.
inline bool keeps_dates_unambiguous(const std::string& text, const std::string& iso, std::vector<std::string> written,
                                    const std::vector<std::string>& read) {
    written.push_back(text);
    respell_dates(written);
    const auto kept = [](const std::string& before, const std::string& after) {
        return !starts_with_iso_date(before) || before == after;
    };
    return written.back() == iso && std::equal(read.begin(), read.end(), written.begin(), kept);
}

/// Only a certain date changes. Where the history's way is unknown it stays as given, or else falls back to ISO.
inline spelled_label spell_like(const std::string& label, const std::vector<std::string>& written) {
    const std::optional<std::string> iso = as_iso_date(label);
    if (!iso || written.empty()) return {label};
    if (starts_with_iso_date(written.back()) && starts_with_iso_date(label)) return {label};
    std::vector<std::string> read = written;
    respell_dates(read);
    const std::optional<date_style> style = newest_style(written, read);
    const std::string text = style ? style->spell(*iso) + iso->substr(iso_date_size) : label;
    if (!keeps_dates_unambiguous(text, *iso, written, read)) return {*iso};
    const date_readings newest = date_parts(written.back()).readings();
    return {text, !style && newest.day_first && newest.month_first && starts_with_iso_date(label)};
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
