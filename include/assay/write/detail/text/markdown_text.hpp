/// Users' text in GitHub's Markdown, where it must stay text.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/detail/utf8.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// The position of the sign that would make `text` a list item or a rule at the start of a line; its size if none.
constexpr std::size_t markdown_block_sign(std::string_view text) noexcept {
    const std::size_t at = text.find_first_not_of("0123456789");
    if (at == std::string_view::npos || !contains(at == 0 ? "-+" : ".)", text.substr(at, 1))) return text.size();
    return at + 1 == text.size() || text[at + 1] == ' ' || text[at + 1] == '-' ? at : text.size();
}

/// Whether the sign at `at` would make a link of the text around it, as in http://host and www.host.
constexpr bool makes_markdown_link(std::string_view text, std::size_t at) noexcept {
    return text.substr(at).starts_with("://") || (text[at] == '.' && text.substr(0, at).ends_with("www"));
}

/// Safe in a paragraph, a heading and a table's cell.
inline std::string markdown_text(std::string_view text) {
    const std::string shown = printable(trim(text), "\n");
    const auto in_word = [&](std::size_t at) {
        return at < shown.size() && (is_letter(shown[at]) || is_digit(shown[at]));
    };
    const std::size_t block_sign = markdown_block_sign(shown);
    std::string out;
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const char c = shown[i];
        if (c == '\n') {
            out += "<br>";
        } else if (c == '<' || c == '>' || c == '&') {
            out += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
        } else if (c == '@' && !in_word(i - 1)) {
            out += "@&#8203;";  // A blank without width, or the comment would notify whoever has that name.
        } else {
            const bool emphasis = c == '_' && !(in_word(i - 1) && in_word(i + 1));
            if (emphasis || i == block_sign || makes_markdown_link(shown, i) || contains("\\`*[]|~#$", {&c, 1}))
                out += '\\';
            out += c;
        }
    }
    return out;
}

/// Printable `lines`, each with its line end, between fences that nothing in them can close.
inline std::string markdown_code_block(std::string_view lines, std::string_view language) {
    std::size_t longest_run = 2;
    std::size_t run = 0;
    for (const char c : lines) longest_run = (std::max)(longest_run, run = c == '`' ? run + 1 : 0);
    const std::string fence(longest_run + 1, '`');
    return std::string(fence).append(language).append("\n").append(lines).append(fence).append("\n");
}

}  // namespace assay::inline ASSAY_ABI::detail
