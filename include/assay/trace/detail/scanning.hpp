/// Taking words, numbers and strings off the front of a line. Each take_ function leaves the text alone if it fails.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/strings.hpp>

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

inline constexpr std::size_t nowhere = std::string_view::npos;

constexpr bool is_word_char(char c) noexcept {
    return is_letter(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

constexpr bool is_dotted_char(char c) noexcept { return is_word_char(c) || c == '.'; }

constexpr bool opens_bracket(char c) noexcept { return c == '(' || c == '[' || c == '{'; }
constexpr bool closes_bracket(char c) noexcept { return c == ')' || c == ']' || c == '}'; }

inline bool starts_with_any(std::string_view text, word_list openings) noexcept {
    return std::any_of(openings.begin(), openings.end(), [&](auto opening) { return text.starts_with(opening); });
}

/// Also takes the blanks after it.
constexpr std::string_view take_word(std::string_view& text) noexcept {
    const std::string_view word = take_while(text, is_word_char);
    take_blanks(text);
    return word;
}

constexpr std::string_view first_word(std::string_view text) noexcept { return take_word(text); }

constexpr std::string_view last_word(std::string_view text) noexcept {
    std::size_t start = text.size();
    while (start > 0 && is_word_char(text[start - 1])) --start;
    return text.substr(start);
}

/// One that is too large becomes the largest there is, so that it is refused and not overlooked.
inline std::optional<std::size_t> take_number(std::string_view& text) noexcept {
    std::size_t number = (std::numeric_limits<std::size_t>::max)();
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    if (end == text.data()) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

/// The content of a string in double quotes, still escaped. One that is never closed takes all the text.
constexpr std::optional<std::string_view> take_quoted(std::string_view& text) noexcept {
    if (!take(text, "\"")) return std::nullopt;
    std::size_t end = 0;
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2U : 1U;
    const std::string_view content = text.substr(0, end);
    text.remove_prefix((std::min)(end + 1, text.size()));
    return content;
}

/// How an IR spells a byte in a string: `\5C` or `\134`.
enum class byte_escape { hexadecimal, octal };

inline std::string unescaped(std::string_view text, byte_escape spelling) {
    const std::size_t digits = spelling == byte_escape::octal ? 3 : 2;
    const int base = spelling == byte_escape::octal ? 8 : 16;
    std::string plain;
    while (!text.empty()) {
        plain += take_while(text, [](char c) { return c != '\\'; });
        if (!take(text, "\\") || text.empty()) break;
        unsigned char byte = 0;
        const bool coded = text.size() >= digits &&
                           std::from_chars(text.data(), text.data() + digits, byte, base).ptr == text.data() + digits;
        const std::size_t control = std::string_view("tnr").find(text.front());
        plain += coded ? static_cast<char>(byte) : control != nowhere ? "\t\n\r"[control] : text.front();
        text.remove_prefix(coded ? digits : 1);
    }
    return plain;
}

/// What follows the first `key` that starts a word and is not inside a string.
constexpr std::optional<std::string_view> after_key(std::string_view text, std::string_view key) noexcept {
    while (!text.empty()) {
        if (take(text, key)) return text;
        if (!take_quoted(text) && take_while(text, is_dotted_char).empty()) text.remove_prefix(1);
    }
    return std::nullopt;
}

inline std::optional<std::size_t> number_after(std::string_view text, std::string_view key) noexcept {
    auto rest = after_key(text, key);
    return rest ? take_number(*rest) : std::nullopt;
}

inline std::string string_after(std::string_view text, std::string_view key, byte_escape spelling) {
    std::string_view rest = after_key(text, key).value_or("");
    return unescaped(take_quoted(rest).value_or(""), spelling);
}

/// Takes a closing ":12" off the end of `text`.
inline std::optional<std::size_t> take_last_number(std::string_view& text) noexcept {
    const std::size_t colon = text.rfind(':');
    std::string_view digits = colon == nowhere ? "" : text.substr(colon + 1);
    if (!all_digits(digits)) return std::nullopt;
    text = text.substr(0, colon);
    return take_number(digits);
}

/// Whether a block is open after `line`, in a text whose outermost braces stand on lines without indent.
constexpr bool in_braces_after(std::string_view line, bool open) noexcept {
    if (line.empty() || is_blank(line.front()) || line.starts_with("//")) return open;
    return trim(line).ends_with('{') || (open && !line.starts_with('}'));
}

/// "a, b, c and 12 more", for a message that lists what was found.
inline std::string listed(std::vector<std::string> items) {
    constexpr std::size_t most = 20;
    if (items.empty()) return "none";
    const std::string more = items.size() > most ? " and " + count_text(items.size() - most) + " more" : "";
    items.resize((std::min)(items.size(), most));
    return join(items, ", ") + more;
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
