/// Respells numbers as locales and languages print them: `0,5`, `1,234.5`, `1.234,5`, `1_000`, `1.5D+03`.
#pragma once

#include <assay/baseline/detail/log_number.hpp>
#include <assay/baseline/log_comma.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

constexpr std::string_view name_of(log_comma comma) noexcept {
    constexpr std::array<std::string_view, 4> names{"unknown", "decimal", "thousands", "separator"};
    return names[static_cast<std::size_t>(comma)];
}

constexpr std::size_t minus_size(std::string_view text) noexcept {
    return text.starts_with('-') ? 1 : text.starts_with("\xE2\x88\x92") ? 3 : 0;
}

/// The size of the mark at `at` that leads on to more digits; 0 if there is none.
constexpr std::size_t mark_size(std::string_view text, std::size_t at) noexcept {
    const char c = char_at(text, at);
    std::size_t size = c == '.' || c == ',' || c == '_' || c == '\'' ? 1 : 0;
    if (c == '\xC2' || c == '\xE2') {
        // No-break, narrow and thin spaces, and the Swiss apostrophe.
        for (const std::string_view mark : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99"}) {
            if (text.substr(at).starts_with(mark)) size = mark.size();
        }
    }
    return is_digit(char_at(text, at + size)) ? size : 0;
}

/// Also Fortran's.
constexpr std::size_t skip_any_exponent(std::string_view text, std::size_t at) noexcept {
    const char sign = char_at(text, at + 1);
    const bool fortran = char_at(text, at) == 'D' && (sign == '+' || sign == '-') && is_digit(char_at(text, at + 2));
    return fortran ? skip_digits(text, at + 2) : skip_exponent(text, at);
}

/// The size of the digits joined by marks, with sign and exponent, that `text` starts with. They may be one number, a
/// list or a version.
constexpr std::size_t digit_run_size(std::string_view text, log_comma comma) noexcept {
    const std::size_t sign = minus_size(text);
    std::size_t end = skip_digits(text, sign);
    if (end == sign) return 0;
    while (const std::size_t mark = mark_size(text, end)) {
        if (comma == log_comma::separator && text[end] == ',') break;
        end = skip_digits(text, end + mark);
    }
    return skip_any_exponent(text, end);
}

/// Takes the digits before the decimal mark off `run`. Nothing if they are grouped as no locale does.
inline std::optional<std::string> take_whole_part(std::string_view& run, char decimal_mark) {
    std::string digits(take_while(run, is_digit));
    if (digits.empty()) return std::nullopt;
    const std::string_view mark = run.substr(0, run.starts_with(decimal_mark) ? 0 : mark_size(run, 0));
    if (mark.empty()) return digits;
    if (digits.size() > 3 || digits.front() == '0') return std::nullopt;
    std::string_view group;
    while (take(run, mark)) {
        group = take_while(run, is_digit);
        if (group.size() != 2 && group.size() != 3) return std::nullopt;  // India writes 12,34,567.
        digits += group;
    }
    return group.size() == 3 ? std::optional(digits) : std::nullopt;
}

/// `run` in plain spelling, if it is one number where commas mean that. Leading zeros keep its size.
inline std::optional<std::string> respelled(std::string_view run, log_comma comma) {
    const bool has_comma = contains(run, ",");
    if (has_comma && comma != log_comma::decimal && comma != log_comma::thousands) return std::nullopt;
    const char decimal_mark = has_comma && comma == log_comma::decimal ? ',' : '.';
    std::string_view rest = run.substr(minus_size(run));
    std::optional<std::string> plain = take_whole_part(rest, decimal_mark);
    if (!plain) return std::nullopt;
    if (mark_size(rest, 0) != 0 && take(rest, {&decimal_mark, 1})) plain->append(".") += take_while(rest, is_digit);
    if (skip_any_exponent(rest, 0) != rest.size()) return std::nullopt;
    if (!rest.empty()) plain->append("e") += rest.substr(1);
    const std::string sign = minus_size(run) != 0 ? "-" : "";
    return sign + std::string(run.size() - sign.size() - plain->size(), '0') + *plain;
}

inline bool may_be_one_number(std::string_view run) {
    return respelled(run, log_comma::thousands) || respelled(run, log_comma::decimal);
}

/// `text` as log_number() reads it, if it is a number where commas mean that.
inline std::optional<std::string> plain_number(std::string_view text, log_comma comma) {
    if (log_number(text)) return std::string(text);
    return respelled(without_plus(trim(text)), comma);
}

/// Whether a user who said `stated` allows that reading.
constexpr bool allows(log_comma stated, log_comma reading) noexcept {
    return stated == log_comma::unknown || stated == reading;
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
