/// Tells the statements that compute nothing, such as `s = 0`, `return v` and `break`. An optimizer keeps variables in
/// registers and joins paths, so these leave no instruction of their own, whether they run or not.
#pragma once

#include <assay/trace/detail/scanning.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// One name, such as `v` or `mode::fast`, or a constant that names nothing, such as `-1e-3f`, `2 * 3` or `{0, 0}`.
inline bool is_plain_value(std::string_view code) noexcept {
    if (skip_while(code, 0, [](char c) { return is_dotted_char(c) || c == ':'; }) == code.size()) return true;
    while (!code.empty()) {
        std::string_view word = take_while(code, is_dotted_char);
        if (word.empty()) code.remove_prefix(1);
        take(word, ".");
        if (!word.empty() && !is_digit(word.front())) return false;
    }
    return true;
}

/// A variable, with its type if it is declared here. `*p`, `p->x` and `a[i]` are in memory, so a store must remain.
inline bool is_plain_target(std::string_view code) noexcept {
    if (code.ends_with("[]") && contains(code, " ")) code.remove_suffix(2);  // An array that is declared here.
    const auto belongs = [](char c) { return is_dotted_char(c) || contains(" :*&<>", {&c, 1}); };
    return !code.empty() && is_word_char(code.front()) && is_word_char(code.back()) &&
           std::all_of(code.begin(), code.end(), belongs);
}

/// `code` is one statement, without comments or a closing semicolon.
inline bool only_moves_values(std::string_view code) {
    code = trim(code);
    const std::string_view keyword = first_word(code);
    if (is_one_of(keyword, {"if", "elif", "for", "while", "with", "except", "case", "raise", "throw", "yield"}))
        return false;
    if (is_one_of(keyword, {"return", "goto"})) take_word(code);
    const std::vector<std::string_view> items = split(code, ',');
    return std::all_of(items.begin(), items.end(), [](std::string_view item) {
        const std::size_t sign = item.rfind('=');
        if (sign == nowhere) {
            item = trim(item);
            return is_plain_value(item) ||
                   (item.ends_with("{}") && is_plain_target(trim(item.substr(0, item.size() - 2))));
        }
        const std::vector<std::string_view> targets = split(item.substr(0, sign), '=');
        const std::string_view value = trim(item.substr(sign + 1));
        return !value.empty() && is_plain_value(value) &&
               std::all_of(targets.begin(), targets.end(),
                           [](std::string_view each) { return is_plain_target(trim(each)); });
    });
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
