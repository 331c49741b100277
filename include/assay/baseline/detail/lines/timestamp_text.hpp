/// Recognizes the dates and times of day in a log. Each `_size` function measures what its text starts with; 0 is
/// "none".
#pragma once

#include <assay/baseline/detail/numbers/log_number.hpp>
#include <assay/io/detail/text/date_text.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// "UTC", "PST", "CEST"
inline std::size_t zone_name_size(std::string_view text) noexcept {
    const std::string_view name = text.substr(0, skip_while(text, 0, [](char c) { return c >= 'A' && c <= 'Z'; }));
    return name == "UTC" || ((name.size() == 3 || name.size() == 4) && name.ends_with('T')) ? name.size() : 0;
}

/// In a shape, `#` is a digit, `*` a run of digits, `_` a run of blanks, `@` a month's short name and `~` a zone's.
inline std::size_t shape_size(std::string_view text, std::string_view shape) noexcept {
    std::size_t at = 0;
    for (const char wanted : shape) {
        const std::size_t before = at;
        if (wanted == '*') {
            at = skip_digits(text, at);
        } else if (wanted == '_') {
            at = skip_blanks(text, at);
        } else if (wanted == '~') {
            at += zone_name_size(text.substr(at));
        } else if (wanted == '@') {
            if (number_among(month_names, text.substr(at, 3)) != 0) at += 3;
        } else if (wanted == '#' ? is_digit(char_at(text, at)) : char_at(text, at) == wanted) {
            ++at;
        }
        if (at == before) return 0;
    }
    return is_digit(char_at(text, at)) ? 0 : at;
}

/// The first of the shapes that fits.
inline std::size_t any_shape_size(std::string_view text, word_list shapes) noexcept {
    for (const std::string_view shape : shapes) {
        if (const std::size_t size = shape_size(text, shape)) return size;
    }
    return 0;
}

inline std::size_t clock_size(std::string_view text) noexcept {
    std::size_t size = shape_size(text, "*:##:##");
    if (size == 0) return 0;
    size += any_shape_size(text.substr(size), {".*", ",###"});
    const std::size_t zone =
        any_shape_size(text.substr(size), {"Z", "+##:##", "-##:##", "+####", "-####", " AM", " PM"});
    return is_letter(char_at(text, size + zone)) ? size : size + zone;
}

inline std::size_t numeric_timestamp_size(std::string_view text) noexcept {
    switch (char_at(text, skip_digits(text, 0))) {
        case ':':
            // Progress bars print the time spent, then the time left.
            if (const auto bar = any_shape_size(
                    text, {"*:##:##<*:##:##", "*:##:##<##:##", "##:##<*:##:##", "##:##<##:##", "##:##<?"})) {
                return bar;
            }
            return clock_size(text);
        case '-':
            if (shape_size(text, "####-##-##T*") != 0) return std::string_view("####-##-##T").size();
            return any_shape_size(text, {"####-##-##", "20######-######"});
        case '/':
            return any_shape_size(
                text, {"####/##/##", "##/##/20##", "*/*/20## *:##:##", "##/##/## ##:##:##", "##/## ##:##:##"});
        case '.': return char_at(text, 5) == '.' ? shape_size(text, "##.##.20##") : 0;
        case ' ': return shape_size(text, "* @ 20##");
        default: return 0;
    }
}

inline std::size_t worded_timestamp_size(std::string_view text) noexcept {
    if (is_digit(char_at(text, 1)) && contains("IWEF", text.substr(0, 1))) {  // glog's date, time and thread
        const std::size_t size = any_shape_size(text.substr(1), {"* ##:##:##.*_*", "* ##:##:##.*"});
        return size == 0 ? 0 : size + 1;
    }
    if (skip_word(text, 0) != 3) return 0;
    const std::size_t start = starts_with_weekday(text) ? skip_blanks(text, char_at(text, 3) == ',' ? 4 : 3) : 0;
    const std::size_t date = any_shape_size(text.substr(start), {"@_* ##:##:## 20##", "@_* ##:##:## ~ 20##",
                                                                 "@_* ##:##:##", "@_*, 20##", "@_* 20##", "* @ 20##"});
    return date == 0 ? 0 : start + date;
}

inline std::size_t timestamp_size(std::string_view text) noexcept {
    const char first = char_at(text, 0);
    return is_digit(first)                ? numeric_timestamp_size(text)
           : first >= 'A' && first <= 'Z' ? worded_timestamp_size(text)
                                          : 0;
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
