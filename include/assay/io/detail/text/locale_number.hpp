/// Numbers as locales write them: with a decimal comma, grouped digits, or a typographer's minus.
#pragma once

#include <assay/core/detail/strings.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

constexpr std::size_t minus_size(std::string_view text) noexcept {
    return text.starts_with('-') ? 1 : text.starts_with("\xE2\x88\x92") ? 3 : 0;
}

/// The size of the decimal or grouping mark at `at`, if digits follow it; else 0.
constexpr std::size_t mark_size(std::string_view text, std::size_t at) noexcept {
    const char c = at < text.size() ? text[at] : '\0';
    std::size_t size = c == '.' || c == ',' || c == '_' || c == '\'' ? 1 : 0;
    if (c == '\xC2' || c == '\xE2') {
        // No-break, narrow and thin spaces, and the Swiss apostrophe.
        for (const std::string_view mark : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99"}) {
            if (text.substr(at).starts_with(mark)) size = mark.size();
        }
    }
    return at + size < text.size() && is_digit(text[at + size]) ? size : 0;
}

/// `text` with a plain minus, no grouping and a decimal point; what follows those is kept, and not checked.
/// Nothing if its digits are grouped as no locale does.
inline std::optional<std::string> ungrouped(std::string_view text, char decimal_mark) {
    std::string plain = minus_size(text) != 0 ? "-" : "";
    text.remove_prefix(minus_size(text));
    std::string_view group = take_while(text, is_digit);
    plain += group;
    if (const auto mark = text.substr(0, text.starts_with(decimal_mark) ? 0 : mark_size(text, 0)); !mark.empty()) {
        if (group.empty() || group.size() > 3 || group.front() == '0') return std::nullopt;
        while (take(text, mark)) {
            plain += group = take_while(text, is_digit);
            if (group.size() != 2 && group.size() != 3) return std::nullopt;  // India writes 12,34,567.
        }
        if (group.size() != 3) return std::nullopt;
    }
    if (take(text, {&decimal_mark, 1})) plain += '.';
    return plain += text;
}

/// True of the likes of 1,234 and -12.500, which are a thousand times larger where `mark` groups digits.
constexpr bool could_group_thousands(std::string_view text, char mark) noexcept {
    if (text.size() < 5 || text[text.size() - 4] != mark) return false;
    text.remove_prefix(text.starts_with('+') ? 1 : minus_size(text));
    const std::size_t leading = skip_digits(text, 0);
    return leading >= 1 && leading <= 3 && text[0] != '0' && text.size() == leading + 4 &&
           all_digits(text.substr(leading + 1));
}

constexpr bool is_in_hundreds(std::string_view text) noexcept { return text.size() == 3 && all_digits(text); }

}  // namespace assay::inline ASSAY_ABI::detail
