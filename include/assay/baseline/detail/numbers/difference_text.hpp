/// Puts a difference between two lines into words.
#pragma once

#include <assay/baseline/detail/numbers/difference.hpp>

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// As much of `line` as people will read, around `focus`, which is empty or a part of it.
inline std::string excerpt(std::string_view line, std::string_view focus = {}, std::size_t size = 300) {
    const auto whole_character = [&](std::size_t at) {
        return skip_while(line, at, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; });
    };
    const std::size_t at = focus.empty() ? 0 : offset_in(line, focus);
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
    std::string_view lead = bounded ? found.lead : line.substr(0, offset_in(line, found.actual));
    lead = trim(lead);
    if (!lead.ends_with('=') && !lead.ends_with(':')) return "found ";
    lead = lead.substr(0, lead.find_last_not_of(" \t=:\"'") + 1);
    const auto in_label = [&](char c) { return is_word_character(c) || contains(bounded ? "./@ " : "./@", {&c, 1}); };
    std::size_t start = lead.size();
    while (start != 0 && in_label(lead[start - 1])) --start;
    const std::string_view label = trim(lead.substr(start));
    return is_letter(char_at(label, 0)) && label.size() <= longest_label ? std::string(label) + " is " : "found ";
}

inline std::string kind_of_number(double number) {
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
        return text + ": " + kind_of_number(found.actual_number) + " where the baseline has " +
               kind_of_number(found.expected_number);
    }
    if (*found.distance == 0) return text;
    const std::string off = text + ": off by " + rounded_text(*found.distance, 4);
    if (found.limit == 0) return off + ", and the limit is 0";
    return off + ", which is " + rounded_text(*found.distance - found.limit, 4) + " over the limit of " +
           rounded_text(found.limit, 4);
}

/// What to add about a difference that rests on a comma's meaning.
inline std::string comma_doubt(log_comma reading) {
    if (reading == log_comma::unknown) return "";
    return "; that is with --comma " + std::string(name_of(reading)) +
           ", and the line passes if a comma means something else, so say what it means";
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
