/// Numbers as spreadsheets save them: with a decimal comma, grouped digits, or a typographer's minus.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/utf8.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

struct saved_number {
    double value = 0;
    char decimal_mark = 0;  ///< 0 in a whole number.
};

/// True of the likes of 1,234 and -12.500, which are a thousand times larger where `mark` groups digits.
constexpr bool could_group_thousands(std::string_view text, char mark) noexcept {
    text = trim(text);
    if (text.size() < 5 || text[text.size() - 4] != mark) return false;
    if (!take(text, "-") && !take(text, "+")) take(text, "\xE2\x88\x92");
    const std::size_t leading = skip_digits(text, 0);
    return leading >= 1 && leading <= 3 && text[0] != '0' && text.size() == leading + 4 &&
           all_digits(text.substr(leading + 1));
}

constexpr bool is_in_hundreds(std::string_view text) noexcept { return text.size() == 3 && all_digits(text); }

/// A point or comma groups digits only before the other, since 128,128,256 is more likely a shape.
inline std::optional<saved_number> parse_saved_number(std::string_view text) {
    text = trim(text);
    const std::size_t mark_at = text.find_last_of(".,");
    const char mark = mark_at == std::string_view::npos ? '\0' : text[mark_at];
    std::string plain = take(text, "-") || take(text, "\xE2\x88\x92") ? "-" : take(text, "+") ? "+" : "";
    const std::string_view leading = take_while(text, is_digit);
    plain += leading;
    const auto take_group_mark = [&] {
        return take(text, mark == ',' ? "." : ",") || take(text, "'") || take(text, no_break_space) ||
               take(text, "\xE2\x80\xAF");
    };
    while (take_group_mark()) {
        const std::string_view group = take_while(text, is_digit);
        if (leading.empty() || leading.size() > 3 || group.size() != 3) return std::nullopt;
        plain += group;
    }
    if (take(text, ",")) plain += '.';
    const auto number = parse_real(plain += text);
    return number ? std::optional(saved_number{*number, mark}) : std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail
