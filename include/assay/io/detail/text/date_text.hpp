/// Dates as people and spreadsheets spell them, turned into ISO 8601: `2024-03-07`, or `2024-03-07 21:30:00`.
#pragma once

#include <assay/core/detail/number_text.hpp>

#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t iso_date_size = 10;

inline constexpr std::array<std::string_view, 12> month_names{"January",   "February", "March",    "April",
                                                              "May",       "June",     "July",     "August",
                                                              "September", "October",  "November", "December"};
inline constexpr std::array<std::string_view, 7> weekday_names{"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                               "Thursday", "Friday", "Saturday"};

/// The place, from 1, of the name that `word` spells or shortens to three letters or more; 0 if there is none.
constexpr unsigned number_among(std::span<const std::string_view> names, std::string_view word) noexcept {
    for (unsigned i = 0; word.size() >= 3 && i < names.size(); ++i) {
        if (equal_ignoring_case(word, names[i].substr(0, word.size()))) return i + 1;
    }
    return 0;
}

constexpr bool starts_with_weekday(std::string_view text) noexcept {
    return number_among(weekday_names, text.substr(0, 3)) != 0;
}

inline std::string two_digits(std::int64_t number) { return (number < 10 ? "0" : "") + std::to_string(number); }

inline std::string iso_date(std::chrono::year_month_day date) {
    return std::to_string(static_cast<int>(date.year())) + "-" + two_digits(static_cast<unsigned>(date.month())) + "-" +
           two_digits(static_cast<unsigned>(date.day()));
}

constexpr bool starts_with_iso_date(std::string_view text) noexcept {
    return text.size() >= iso_date_size && all_digits(text.substr(0, 4)) && text[4] == '-' &&
           all_digits(text.substr(5, 2)) && text[7] == '-' && all_digits(text.substr(8, 2));
}

/// A spreadsheet's count of days, to the second. Nothing when it is outside the years that spreadsheets have.
inline std::optional<std::string> serial_date_text(double serial, bool from_1904) {
    using namespace std::chrono;
    constexpr double last_serial = 2'958'465;
    constexpr std::int64_t seconds_a_day = 86'400;
    constexpr std::int64_t false_leap_day = 60;  // Lotus took 1900 for a leap year, and Excel still does.
    if (!is_finite(serial) || serial < 0 || serial > last_serial) return std::nullopt;
    const std::int64_t rounded = std::llround(serial * seconds_a_day);
    const std::int64_t count = rounded / seconds_a_day;
    const std::int64_t clock = rounded % seconds_a_day;
    const std::string time =
        two_digits(clock / 3600) + ":" + two_digits(clock / 60 % 60) + ":" + two_digits(clock % 60);
    if (count == 0 && !from_1904) return time;
    const sys_days origin = from_1904 ? year(1904) / 1 / 1 : year(1899) / 12 / (count < false_leap_day ? 31 : 30);
    const std::string date = count == false_leap_day && !from_1904 ? "1900-02-29" : iso_date(origin + days(count));
    return clock == 0 ? date : date + " " + time;
}

/// Whether a column's heading says that it holds dates. Digits alone could also be build numbers.
inline bool is_time_heading(std::string_view heading) {
    const std::string lowered = lower_case(heading);
    return contains(lowered, "date") || contains(lowered, "time");
}

/// Seconds since 1970, from 2001 on.
constexpr bool is_unix_time(std::string_view text) noexcept { return text.size() == 10 && all_digits(text); }

/// In UTC. `text` passes is_unix_time().
inline std::string unix_time_text(std::string_view text) {
    constexpr double serial_of_1970 = 25'569;
    return serial_date_text(serial_of_1970 + parse_real(text).value_or(0) / 86'400, false).value_or("");
}

/// What a text can mean as a date. The two readings differ only for the likes of 01/02/2024.
struct date_readings {
    std::optional<std::string> day_first{};
    std::optional<std::string> month_first{};

    [[nodiscard]] std::optional<std::string> certain() const {
        if (day_first && month_first && day_first != month_first) return std::nullopt;
        return day_first ? day_first : month_first;
    }
};

/// Splits a date into its three parts and the time of day that follows.
class date_parts {
public:
    explicit date_parts(std::string_view text) { read(text); }

    [[nodiscard]] date_readings readings() const {
        if (!whole_) return {};
        const auto& [first, second, third] = parts_;
        if (first.size() == 4 && all_digits(first))
            return {spelled(first, second, third), spelled(first, second, third)};
        // 1.2.10 is more likely a version.
        if (third.size() != 4 && separator_ != '/' && all_digits(first) && all_digits(second)) return {};
        return {spelled(third, second, first), separator_ == '.' ? std::nullopt : spelled(third, first, second)};
    }

private:
    void read(std::string_view text) {
        text = without_weekday(trim(text));
        for (std::string_view& part : parts_) {
            if (&part != parts_.data() && !take_separator(text)) return;
            const bool digits = !text.empty() && is_digit(text[0]);
            std::size_t size = 0;
            while (size < text.size() && (digits ? is_digit(text[size]) : is_letter(text[size]))) ++size;
            part = text.substr(0, size);
            text.remove_prefix(size);
        }
        if (text.starts_with("\xE6\x97\xA5")) text.remove_prefix(3);  // The Chinese and Japanese mark for a day.
        if (text == ".") text = {};                                   // As in Korean and Hungarian.
        if (text.starts_with(':')) return take_year_after_time(text);
        if (!text.empty() && contains("T ,", text.substr(0, 1))) text = trim(text.substr(1));
        whole_ = text.empty() || (is_digit(text[0]) && contains(text.substr(0, 3), ":"));
        if (whole_) time_ = in_24_hours(text);
        if (time_.find_first_not_of("0:.Z") == std::string::npos) time_.clear();
    }

    static std::string_view without_weekday(std::string_view text) noexcept {
        if (!starts_with_weekday(text)) return text;
        take_while(text, is_letter);
        take(text, ",");
        return trim(text);
    }

    /// git and date(1) write "Jan 18 03:00:00 2024 +0100" and "Jan 18 03:00:00 UTC 2024". `rest` follows the hour.
    void take_year_after_time(std::string_view rest) {
        if (parts_[2].size() != 2 || parts_[0].empty() || !is_letter(parts_[0][0])) return;
        time_ = concat({parts_[2], take_while(rest, [](char c) { return c != ' '; })});
        take_blanks(rest);
        take_while(rest, is_letter);
        take_blanks(rest);
        parts_[2] = take_while(rest, is_digit);
        whole_ = parts_[2].size() == 4 && (rest.empty() || rest.starts_with(" +") || rest.starts_with(" -"));
        time_ += rest;
    }

    /// "9:30 PM" as "21:30:00". Fractions and zones stay as they are.
    static std::string in_24_hours(std::string_view time) {
        std::string_view rest = time;
        auto hour = parse_integer(take_while(rest, is_digit));
        if (!hour || !take(rest, ":") || skip_digits(rest, 0) != 2) return std::string(time);
        const bool afternoon = ends_with_ignoring_case(rest, "pm");
        if (afternoon || ends_with_ignoring_case(rest, "am")) {
            hour = *hour % 12 + (afternoon ? 12 : 0);
            rest = trim(rest.substr(0, rest.size() - 2));
        }
        return concat({two_digits(*hour), ":", rest, rest.size() == 2 ? ":00" : ""});
    }

    bool take_separator(std::string_view& text) {
        // The Chinese and Japanese marks for a year and for a month are the last two.
        for (const std::string_view each : {", ", ". ", "-", "/", ".", " ", "\xE5\xB9\xB4", "\xE6\x9C\x88"}) {
            if (!text.starts_with(each)) continue;
            separator_ = each.front();
            text.remove_prefix(each.size());
            return true;
        }
        return false;
    }

    static unsigned month_number(std::string_view text) noexcept {
        return text.size() <= 2 ? parse_integer<unsigned>(text).value_or(0) : number_among(month_names, text);
    }

    [[nodiscard]] std::optional<std::string> spelled(std::string_view year, std::string_view month,
                                                     std::string_view day) const {
        if (!all_digits(year) || (year.size() != 2 && year.size() != 4) || !all_digits(day) || day.size() > 2)
            return {};
        int full_year = *parse_integer<int>(year);
        if (year.size() == 2) full_year += full_year < 70 ? 2000 : 1900;
        const std::chrono::year_month_day date{std::chrono::year(full_year), std::chrono::month(month_number(month)),
                                               std::chrono::day(*parse_integer<unsigned>(day))};
        if (!date.ok() || full_year < 1900) return {};
        return time_.empty() ? iso_date(date) : iso_date(date).append(" ").append(time_);
    }

    std::array<std::string_view, 3> parts_{};
    std::string time_;
    char separator_ = 0;
    bool whole_ = false;
};

/// Nothing for text that is no date, or could be either of two.
inline std::optional<std::string> as_iso_date(std::string_view text) { return date_parts(text).readings().certain(); }

/// Respells the dates among `texts`. The likes of 01/02/2024 follow the order of day and month that the others show,
/// and stay as they are if none shows it.
inline void respell_dates(std::vector<std::string>& texts) {
    bool day_first_seen = false;
    bool month_first_seen = false;
    for (const std::string& text : texts) {
        const date_readings read = date_parts(text).readings();
        day_first_seen = day_first_seen || (read.day_first && !read.month_first);
        month_first_seen = month_first_seen || (read.month_first && !read.day_first);
    }
    for (std::string& text : texts) {
        const date_readings read = date_parts(text).readings();
        std::optional<std::string> date = read.certain();
        if (!date && day_first_seen != month_first_seen) date = day_first_seen ? read.day_first : read.month_first;
        if (date) text = std::move(*date);
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
