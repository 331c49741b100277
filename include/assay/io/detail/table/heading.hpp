/// Matches a table's headings as people retype them.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/detail/utf8.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Takes a character off a text that is not empty. Latin-1, Greek and Cyrillic capitals come in lower case.
constexpr char32_t take_lowered(std::string_view& text) noexcept {
    const code_point next = first_code_point(text);
    text.remove_prefix(next.size);
    const char32_t c = next.value;
    const bool capital = (c >= U'A' && c <= U'Z') || (c >= 0xC0 && c <= 0xDE && c != 0xD7) ||
                         (c >= 0x391 && c <= 0x3A9) || (c >= 0x410 && c <= 0x42F);
    return capital ? c + 0x20 : c;
}

inline std::string lowered_heading(std::string_view text) {
    std::string lowered;
    while (!text.empty()) append_utf8(lowered, take_lowered(text));
    return lowered;
}

/// Whether two headings are the same but for letter case, blanks, no-break spaces, `_` and `-`.
constexpr bool same_heading(std::string_view a, std::string_view b) noexcept {
    const auto skip_filler = [](std::string_view& text) {
        do {
            take_while(text, [](char c) { return is_blank(c) || c == '_' || c == '-'; });
        } while (take(text, no_break_space));
    };
    for (;;) {
        skip_filler(a);
        skip_filler(b);
        if (a.empty() || b.empty()) return a.empty() && b.empty();
        if (take_lowered(a) != take_lowered(b)) return false;
    }
}

/// The position of a heading: spelled exactly so if there is one, else as same_heading() allows.
template <class Headings>
std::optional<std::size_t> find_heading(const Headings& headings, std::string_view wanted) {
    std::optional<std::size_t> loose;
    for (std::size_t i = 0; i < headings.size(); ++i) {
        if (headings[i] == wanted) return i;
        if (!loose && same_heading(headings[i], wanted)) loose = i;
    }
    return loose;
}

}  // namespace assay::inline ASSAY_ABI::detail
