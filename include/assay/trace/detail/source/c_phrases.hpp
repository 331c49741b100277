/// Tells what a piece of C, C++ or CUDA is.
///
/// It comes without comments and what stands in brackets, with single blanks, and with each literal as a `"`.
#pragma once

#include <assay/trace/detail/scanning.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::trace {

inline bool is_class_key(std::string_view word) { return is_one_of(word, {"class", "struct", "union", "enum"}); }

/// Such as `alignas` or `__launch_bounds__`, whose brackets are not a function's.
inline bool is_c_attribute(std::string_view word) {
    return (word.starts_with("__") && word.ends_with("__")) ||
           is_one_of(word, {"alignas", "decltype", "noexcept", "requires", "throw", "__declspec"});
}

/// C++ parts names by "::", an outline by ".".
inline std::string dotted_name(std::string name) {
    for (std::size_t at = 0; (at = name.find("::", at)) != nowhere;) name.replace(at, 2, ".");
    return name;
}

/// `header` without what stands in a template's angle brackets, and without an operator's sign.
inline std::string skeleton_of(std::string_view header) {
    std::string kept;
    std::size_t angles = 0;
    for (std::string_view rest = header; !rest.empty();) {
        if (const std::string_view word = take_while(rest, is_word_char); !word.empty()) {
            if (angles == 0) kept += word;
            if (word != "operator") continue;
            take_while(rest, [](char c) { return c != '('; });
        } else {
            const char c = rest.front();
            rest.remove_prefix(1);
            const bool compares = starts_with_any(rest, {" ", "="}) && angles > 0;
            if (c == '<' && !compares && !take(rest, "<")) ++angles;
            if (angles == 0) kept += c;
            if (c == '>' && angles > 0) --angles;
        }
    }
    return angles == 0 ? kept : std::string(header);
}

/// The name of the class that `skeleton` opens, which is empty for a namespace. Nothing if it opens neither.
inline std::optional<std::string> class_name_in(std::string_view skeleton) {
    for (std::string_view rest = skeleton; !rest.empty();) {
        const std::string_view word = take_word(rest);
        if (word == "namespace") return "";
        if (word.empty()) take(rest, rest.substr(0, 1));
        if (!is_class_key(word)) continue;
        const std::string dotted = dotted_name(std::string(rest));
        std::string_view head = trim(std::string_view(dotted).substr(0, dotted.find(':')));
        if (head.ends_with(" final")) head.remove_suffix(std::string_view(" final").size());
        // A function may return a `struct point`.
        if (head.ends_with(')') || is_one_of(last_word(head), {"const", "noexcept", "override"})) break;
        return std::string(last_word(head));
    }
    return std::nullopt;
}

/// The last name that a bracket follows, before any member initialisers: "Tile.get". Empty if there is none.
inline std::string function_name_in(std::string_view skeleton) {
    const std::string dotted = dotted_name(std::string(skeleton));
    std::string_view rest = std::string_view(dotted).substr(0, dotted.find(':'));
    std::string name;
    for (take_blanks(rest); !rest.empty(); take_blanks(rest)) {
        const std::string_view word = take_while(rest, [](char c) { return is_dotted_char(c) || c == '~'; });
        take_blanks(rest);
        const bool called = rest.starts_with('(');
        if (called && !word.empty() && !is_c_attribute(word)) name = word;
        if (called && word.empty() && name.empty()) name = "operator";  // A lambda.
        if (word.empty() || called) take(rest, rest.substr(0, 1));
    }
    return name;
}

/// Whether a statement in a function's body can lead to an instruction.
inline bool makes_code(std::string_view code) {
    const std::string top = " " + std::string(code) + " ";
    const std::string_view keyword = first_word(code);
    if (is_one_of(keyword, {"return", "break", "continue", "goto", "throw", "delete"})) return true;
    if (is_one_of(keyword, {"using", "typedef", "static_assert", "catch"})) return false;
    if (contains(top, " constexpr ") || contains(top, " constexpr(") || contains(top, " __shared__ ")) return false;
    if (is_class_key(keyword)) return contains(top, "=");
    if (keyword == "static") return contains(top, "(");
    const word_list signs{"=", "(", "{", "++", "--", "<<", " >> "};
    return std::any_of(signs.begin(), signs.end(), [&](std::string_view sign) { return contains(top, sign); });
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
