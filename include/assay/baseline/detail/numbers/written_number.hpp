/// Respells numbers as locales and languages print them: `0,5`, `1,234.5`, `1.234,5`, `1_000`, `1.5D+03`.
#pragma once

#include <assay/baseline/detail/numbers/log_number.hpp>
#include <assay/baseline/log_comma.hpp>
#include <assay/io/detail/text/locale_number.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

constexpr std::string_view name_of(log_comma comma) noexcept {
    constexpr std::array<std::string_view, 4> names{"unknown", "decimal", "thousands", "separator"};
    return names[static_cast<std::size_t>(comma)];
}

/// As skip_exponent(), and also Fortran's D+03.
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

/// `run` in plain spelling, if it is one number where commas mean that. Leading zeros keep its size.
inline std::optional<std::string> respelled(std::string_view run, log_comma comma) {
    const bool has_comma = contains(run, ",");
    if (has_comma && comma != log_comma::decimal && comma != log_comma::thousands) return std::nullopt;
    if (run.empty() || digit_run_size(run, comma) != run.size()) return std::nullopt;
    std::optional<std::string> plain = ungrouped(run, has_comma && comma == log_comma::decimal ? ',' : '.');
    if (plain) std::replace(plain->begin(), plain->end(), 'D', 'e');
    if (!plain || decimal_size(*plain) != plain->size()) return std::nullopt;
    return plain->insert(minus_size(*plain), run.size() - plain->size(), '0');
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
