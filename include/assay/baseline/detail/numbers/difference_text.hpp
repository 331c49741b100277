/// Puts a difference between two lines into words.
#pragma once

#include <assay/baseline/detail/numbers/difference.hpp>

#include <algorithm>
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

/// What `line` calls the value at `at`: "val_loss" in `val_loss=3`, "lm loss" in `| lm loss: 3`. Empty if nothing.
inline std::string_view field_before(std::string_view line, std::size_t at, bool needs_sign) {
    constexpr std::size_t longest_name = 60;
    const std::size_t end = at == 0 ? 0 : line.find_last_not_of(" \t=:\"'", at - 1) + 1;
    const std::string_view sign = line.substr(end, at - end);
    if (sign.empty() || (needs_sign && sign.find_first_of("=:") == std::string_view::npos)) return {};
    const std::size_t earliest = end - (std::min)(end, longest_name);
    const std::string_view lead = line.substr(earliest, end - earliest);
    const auto in_name = [](char c) { return is_word_character(c) || contains("./@-", {&c, 1}); };

    // A remark in brackets belongs to the name. One that touches its = is a single word.
    std::size_t next =
        lead.ends_with(')') ? trim(lead.substr(0, lead.rfind('('))).size() + skip_blanks(lead, 0) : lead.size();
    std::size_t start = lead.size();
    for (std::size_t words = sign.starts_with('=') ? 1 : 4; words != 0; --words) {
        std::size_t first = next;
        while (first != 0 && in_name(lead[first - 1])) --first;
        if (first == next || !is_letter(lead[first]) || (first == 0 && earliest != 0)) break;
        start = first;
        if (first == 0 || lead[first - 1] != ' ') break;
        next = first - 1;
    }
    const std::string_view last_word = lead.substr(lead.rfind(' ') + 1);
    const bool is_prose = trim(sign).empty() && is_one_of(last_word, {"of", "to", "in", "at", "on", "by", "is", "and",
                                                                      "for", "from", "with"});
    return is_prose ? "" : lead.substr(start);
}

/// Text has a name only after = or a colon, since any word follows some other.
inline std::string_view field_of(const difference& found, std::string_view fresh_line) {
    if (found.actual.empty() || found.actual_matches != 0) return {};
    return field_before(fresh_line, offset_in(fresh_line, found.actual), !found.numeric);
}

inline std::string kind_of_number(double number) {
    if (is_finite(number)) return "a finite value";
    return is_nan(number) ? "NaN" : has_sign_bit(number) ? "-infinity" : "infinity";
}

/// "loss is 0.31, expected 0.25"
inline std::string describe(const difference& found, std::string_view fresh_line) {
    constexpr std::size_t longest_value = 40;
    const std::string actual = excerpt(found.actual, {}, longest_value);
    const std::string expected = excerpt(found.expected, {}, longest_value);
    if (found.actual_matches != 0) {
        return "the pattern " + in_quotes(found.pattern) + " matches " + counted(found.actual_matches, "time") +
               ", expected " + count_text(found.expected_matches);
    }
    const std::string_view field = field_of(found, fresh_line);
    const std::string opening = field.empty() ? "found " : concat({field, " is "});
    if (!found.numeric) {
        const auto shown = [](const std::string& text) { return text.empty() ? "the line's end" : in_quotes(text); };
        return opening + shown(actual) + ", expected " + shown(expected);
    }
    return opening + actual + ", expected " + expected;
}

/// ": off by 0.06, which is 0.01 over the limit of 0.05"
inline std::string describe_distance(const difference& found) {
    if (found.is_nonfinite()) {
        return ": " + kind_of_number(found.actual_number) + " where the baseline has " +
               kind_of_number(found.expected_number);
    }
    if (found.distance.value_or(0) == 0) return "";
    const std::string off = ": off by " + rounded_text(*found.distance, 4);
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
