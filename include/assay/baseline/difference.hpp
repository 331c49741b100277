/// How a number in a fresh log is judged against the baseline's, and how a miss is put into words.
#pragma once

#include <assay/baseline/log_number.hpp>

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// One thing that differs between two lines. The views point into them.
struct difference {
    std::string_view expected{};
    std::string_view actual{};
    bool numeric = false;
    std::optional<double> distance{};  ///< Between finite numbers.
    double limit = 0;
    std::string_view pattern{};  ///< The one that found it, if any,
    std::string_view lead{};     ///< and its text before the placeholder.

    [[nodiscard]] bool is_nonfinite() const noexcept { return numeric && !distance; }
};

/// Nothing if |actual - expected| <= absolute + relative * |expected|, or if both are NaN or the same infinity.
inline std::optional<difference> compare_numbers(std::string_view expected, std::string_view actual, double absolute,
                                                 double relative) {
    if (expected == actual) return std::nullopt;
    const double wanted = log_number(expected).value_or(quiet_nan);
    const double found = log_number(actual).value_or(quiet_nan);
    if (same_nonfinite(wanted, found)) {
        // Digits too large for a double, such as the hash "12e3456", are not one and the same infinity.
        const bool overflowed = decimal_size(expected) == expected.size() && decimal_size(actual) == actual.size();
        return overflowed ? std::optional(difference{expected, actual}) : std::nullopt;
    }
    if (!is_finite(wanted) || !is_finite(found)) return difference{expected, actual, true};
    const double distance = std::abs(found - wanted);
    const double limit = absolute + std::abs(wanted * relative);
    // Doubles cannot tell long integers apart.
    const bool exact = limit == 0 && integer_size(expected) == expected.size() && integer_size(actual) == actual.size();
    if (exact ? same_integer(expected, actual) : distance <= limit) return std::nullopt;
    return difference{expected, actual, true, distance, limit};
}

/// As much of `line` as people will read, around `focus`, which is empty or a part of it.
inline std::string excerpt(std::string_view line, std::string_view focus = {}, std::size_t size = 300) {
    const auto whole_character = [&](std::size_t at) {
        return skip_while(line, at, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; });
    };
    const auto at = static_cast<std::size_t>(focus.empty() ? 0 : focus.data() - line.data());
    const std::size_t start = line.size() <= size || at < size / 2 ? 0 : whole_character(at - size / 2);
    const std::size_t stop = whole_character(start + size);
    return std::string(start == 0 ? "" : "...").append(line.substr(start, stop - start)) +
           (stop < line.size() ? "..." : "");
}

/// How to introduce the fresh number: "loss is ", where the line or the pattern says "loss =", and else "found ".
inline std::string introduction(const difference& found, std::string_view line) {
    constexpr std::size_t longest_label = 60;
    // A pattern's own text bounds the label, which may then be several words.
    const bool bounded = !found.pattern.empty();
    std::string_view lead =
        bounded ? found.lead : line.substr(0, static_cast<std::size_t>(found.actual.data() - line.data()));
    lead = trim(lead);
    if (!lead.ends_with('=') && !lead.ends_with(':')) return "found ";
    lead = lead.substr(0, lead.find_last_not_of(" \t=:\"'") + 1);
    const auto in_label = [&](char c) { return is_word_character(c) || contains(bounded ? "./@ " : "./@", {&c, 1}); };
    std::size_t start = lead.size();
    while (start != 0 && in_label(lead[start - 1])) --start;
    const std::string_view label = trim(lead.substr(start));
    return is_letter(char_at(label, 0)) && label.size() <= longest_label ? std::string(label) + " is " : "found ";
}

inline std::string kind_of_number(std::string_view text) {
    const double number = log_number(text).value_or(quiet_nan);
    if (is_finite(number)) return "a finite value";
    return is_nan(number) ? "NaN" : has_sign_bit(number) ? "-infinity" : "infinity";
}

/// "loss is 0.31, expected 0.25: off by 0.06, which is 0.01 over the limit of 0.05"
inline std::string describe(const difference& found, std::string_view fresh_line) {
    constexpr std::size_t longest_value = 40;
    const std::string actual = excerpt(found.actual, {}, longest_value);
    const std::string expected = excerpt(found.expected, {}, longest_value);
    if (!found.numeric) {
        const auto shown = [](const std::string& text) { return text.empty() ? "the line's end" : in_quotes(text); };
        return "found " + shown(actual) + ", expected " + shown(expected);
    }
    std::string text = introduction(found, fresh_line) + actual + ", expected " + expected;
    if (!found.distance) {
        return text + ": " + kind_of_number(found.actual) + " where the baseline has " + kind_of_number(found.expected);
    }
    if (*found.distance == 0) return text;
    const std::string off = text + ": off by " + rounded_text(*found.distance, 4);
    if (found.limit == 0) return off + ", and the limit is 0";
    return off + ", which is " + rounded_text(*found.distance - found.limit, 4) + " over the limit of " +
           rounded_text(found.limit, 4);
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
