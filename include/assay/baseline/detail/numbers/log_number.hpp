/// Finds where a number in a log ends, and knows the spellings that runtimes give to NaN and infinity.
#pragma once

#include <assay/core/detail/number_text.hpp>

#include <algorithm>
#include <optional>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// The character at `index`, or NUL beyond the end.
constexpr char char_at(std::string_view text, std::size_t index) noexcept {
    return index < text.size() ? text[index] : '\0';
}

/// Where `part`, which is a view into `text`, starts in it.
constexpr std::size_t offset_in(std::string_view text, std::string_view part) noexcept {
    return static_cast<std::size_t>(part.data() - text.data());
}

constexpr bool is_word_character(char c) noexcept { return is_letter(c) || is_digit(c) || c == '_'; }

constexpr std::size_t skip_word(std::string_view text, std::size_t at) noexcept {
    return skip_while(text, at, [](char c) { return is_word_character(c); });
}

constexpr std::size_t skip_exponent(std::string_view text, std::size_t at) noexcept {
    if (to_lower(char_at(text, at)) != 'e') return at;
    const std::size_t digits = at + (char_at(text, at + 1) == '+' || char_at(text, at + 1) == '-' ? 2 : 1);
    return is_digit(char_at(text, digits)) ? skip_digits(text, digits) : at;
}

/// The size of the whole number that `text` starts with; 0 if there is none.
constexpr std::size_t integer_size(std::string_view text) noexcept {
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    return is_digit(char_at(text, sign)) ? skip_digits(text, sign) : 0;
}

/// Likewise for a finite number. A point at the end is left out, as it may end a sentence.
constexpr std::size_t decimal_size(std::string_view text) noexcept {
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    std::size_t end = skip_digits(text, sign);
    if (char_at(text, end) == '.') {
        const bool only_exponent_follows = end != sign && skip_exponent(text, end + 1) != end + 1;  // NumPy's 1.e-05
        if (is_digit(char_at(text, end + 1)) || only_exponent_follows) end = skip_digits(text, end + 1);
    }
    return end == sign ? 0 : skip_exponent(text, end);
}

struct nonfinite_token {
    std::size_t size = 0;
    double value = 0;
};

/// The NaN or infinity that `text` starts with. The caller decides whether a letter may follow, as in "info".
inline std::optional<nonfinite_token> leading_nonfinite(std::string_view text) noexcept {
    const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    const std::string_view rest = text.substr(sign);
    const auto starts = [&](std::string_view word) { return equal_ignoring_case(rest.substr(0, word.size()), word); };
    const auto infinite = [&](std::size_t size) {
        return nonfinite_token{sign + size, text.starts_with('-') ? -infinity : infinity};
    };
    if (rest.starts_with("1.#")) {
        // Microsoft's old runtime pads these like digits, and rounds them too: 1.#INF to two places is 1.#J.
        const std::size_t letters = skip_while(rest, 3, [](char c) { return c >= 'A' && c <= 'Z'; });
        const std::size_t size = skip_exponent(rest, skip_digits(rest, letters));
        if (starts("1.#INF") || starts("1.#IO") || starts("1.#J")) return infinite(size);
        return nonfinite_token{sign + size, quiet_nan};
    }
    const char first = to_lower(char_at(rest, 0));
    if (first != 'i' && first != 'n' && first != 'q' && first != 's' && first != '\xE2') return std::nullopt;
    for (const std::string_view word : {"infinity", "inf", "\xE2\x88\x9E"}) {
        if (starts(word)) return infinite(word.size());
    }
    for (const std::string_view word : {"nanq", "nan", "qnan", "snan"}) {
        if (!starts(word)) continue;
        const std::size_t close = char_at(rest, word.size()) == '(' ? skip_word(rest, word.size() + 1) : 0;
        return nonfinite_token{sign + (char_at(rest, close) == ')' ? close + 1 : word.size()), quiet_nan};
    }
    return std::nullopt;
}

/// The size of the number, finite or not and with either sign, that `text` starts with; 0 if there is none.
inline std::size_t signed_number_size(std::string_view text) noexcept {
    if (const auto token = leading_nonfinite(text))
        return is_word_character(char_at(text, token->size)) ? 0 : token->size;
    const std::size_t plus = text.starts_with('+') && char_at(text, 1) != '-' ? 1 : 0;
    const std::size_t size = decimal_size(text.substr(plus));
    return size == 0 ? 0 : plus + size;
}

/// The whole of `text`, blanks aside, as a number.
inline std::optional<double> log_number(std::string_view text) noexcept {
    if (const auto number = parse_real(text)) return number;
    const auto token = leading_nonfinite(trim(text));
    return token && token->size == trim(text).size() ? std::optional(token->value) : std::nullopt;
}

/// Whether `text` is digits too large for a double, such as the hash "12e3456", rather than infinity.
inline bool overflows(std::string_view text, double read) noexcept {
    return !is_finite(read) && decimal_size(text) == text.size();
}

/// Whether two whole numbers are equal, however long they are.
constexpr bool same_integer(std::string_view a, std::string_view b) noexcept {
    const auto digits = [](std::string_view text) {
        return text.substr((std::min)(text.find_first_not_of("-0"), text.size()));
    };
    return digits(a) == digits(b) && (digits(a).empty() || a.starts_with('-') == b.starts_with('-'));
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
