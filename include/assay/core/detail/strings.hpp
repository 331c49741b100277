/// Small string helpers that ignore the locale.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) noexcept { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_blank(char c) noexcept { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char to_lower(char c) noexcept { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr bool all_digits(std::string_view text) noexcept {
    for (const char c : text) {
        if (!is_digit(c)) return false;
    }
    return !text.empty();
}

constexpr std::string_view trim(std::string_view text) noexcept {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

constexpr bool contains(std::string_view text, std::string_view part) noexcept {
    return text.find(part) != std::string_view::npos;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) noexcept {
    if (a.size() != b.size()) return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (to_lower(a[i]) != to_lower(b[i])) return false;
    }
    return true;
}

constexpr bool ends_with_ignoring_case(std::string_view text, std::string_view ending) noexcept {
    return text.size() >= ending.size() && equal_ignoring_case(text.substr(text.size() - ending.size()), ending);
}

using word_list = std::initializer_list<std::string_view>;

constexpr bool is_one_of(std::string_view word, word_list choices) noexcept {
    for (const std::string_view choice : choices) {
        if (word == choice) return true;
    }
    return false;
}

constexpr bool is_one_of_ignoring_case(std::string_view word, word_list choices) noexcept {
    for (const std::string_view choice : choices) {
        if (equal_ignoring_case(word, choice)) return true;
    }
    return false;
}

/// The first position from `at` on whose character does not belong.
template <class Test>
constexpr std::size_t skip_while(std::string_view text, std::size_t at, Test belongs) noexcept {
    while (at < text.size() && belongs(text[at])) ++at;
    return at;
}

constexpr std::size_t skip_blanks(std::string_view text, std::size_t at) noexcept {
    return skip_while(text, at, [](char c) { return is_blank(c); });
}

constexpr std::size_t skip_digits(std::string_view text, std::size_t at) noexcept {
    return skip_while(text, at, [](char c) { return is_digit(c); });
}

/// The take functions remove what they find from the front of `text`.
template <class Test>
constexpr std::string_view take_while(std::string_view& text, Test belongs) noexcept {
    const std::string_view taken = text.substr(0, skip_while(text, 0, belongs));
    text.remove_prefix(taken.size());
    return taken;
}

constexpr void take_blanks(std::string_view& text) noexcept { text.remove_prefix(skip_blanks(text, 0)); }

constexpr bool take(std::string_view& text, std::string_view expected) noexcept {
    if (!text.starts_with(expected)) return false;
    text.remove_prefix(expected.size());
    return true;
}

inline std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered) c = to_lower(c);
    return lowered;
}

/// Keeps empty parts: "a,,b" has three.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
        parts.push_back(text.substr(0, end));
    }
    parts.push_back(text);
    return parts;
}

/// Compiles to far less code than a chain of +.
inline std::string concat(std::initializer_list<std::string_view> parts) {
    std::string whole;
    for (const std::string_view part : parts) whole += part;
    return whole;
}

template <class Texts>
std::string join(const Texts& parts, std::string_view separator) {
    std::string joined;
    std::string_view before;
    for (const auto& part : parts) {
        joined.append(before).append(part);
        before = separator;
    }
    return joined;
}

/// A user's text for an error message: in quotes, and cut when long.
inline std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    std::size_t size = text.size() < longest ? text.size() : longest;
    while (size < text.size() && size > longest - 3 && (text[size] & 0xC0) == 0x80) --size;  // Within a character.
    std::string quoted = "\"";
    // A zero byte would end what().
    for (const char& c : text.substr(0, size)) quoted += c == '\0' ? "\\x00" : std::string_view(&c, 1);
    return quoted += size < text.size() ? "...\"" : "\"";
}

/// Orders runs of digits by value, so that "op9" precedes "op10". Only equal texts tie.
constexpr bool natural_less(std::string_view a, std::string_view b) noexcept {
    const auto take_number = [](std::string_view text, std::size_t& at) {
        while (at < text.size() && text[at] == '0') ++at;
        const std::size_t first = at;
        while (at < text.size() && is_digit(text[at])) ++at;
        return text.substr(first, at - first);
    };
    std::size_t i = 0;
    std::size_t j = 0;
    while (i < a.size() && j < b.size()) {
        if (is_digit(a[i]) && is_digit(b[j])) {
            const std::string_view x = take_number(a, i);
            const std::string_view y = take_number(b, j);
            if (x.size() != y.size()) return x.size() < y.size();
            for (std::size_t digit = 0; digit < x.size(); ++digit) {
                if (x[digit] != y[digit]) return x[digit] < y[digit];
            }
        } else if (a[i++] != b[j++]) {
            return static_cast<unsigned char>(a[i - 1]) < static_cast<unsigned char>(b[j - 1]);
        }
    }
    return i == a.size() && j == b.size() ? a < b : i == a.size();
}

inline std::uint64_t little_endian(std::string_view bytes) noexcept {
    std::uint64_t number = 0;
    for (std::size_t i = bytes.size(); i-- > 0;) number = number << 8U | static_cast<unsigned char>(bytes[i]);
    return number;
}

}  // namespace assay::inline ASSAY_ABI::detail
