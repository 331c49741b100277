/// Outlines a language whose syntax is not known, by its lines.
///
/// Each is a statement, unless it is a comment, only closes a block, or goes on inside the brackets of the one before.
#pragma once

#include <assay/trace/detail/source/outline.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// How many round and square brackets are open after `text`. A brace starts a block, with statements of its own.
inline std::size_t brackets_open_after(std::string_view text, std::size_t open) {
    if (text.ends_with('{')) return 0;
    while (!text.empty() && !starts_with_any(text, {"//", "# "})) {
        if (take_quoted(text)) continue;
        if (opens_bracket(text.front())) ++open;
        if (closes_bracket(text.front()) && open > 0) --open;
        text.remove_prefix(1);
    }
    return open;
}

inline outline outline_lines(const std::vector<std::string>& lines, bool fortran) {
    outline found;
    std::size_t open = 0;
    std::size_t statement_indent = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string_view text = trim(lines[i]);
        if (text.empty() || starts_with_any(text, {"//", "#", ";", "-- ", "/*", "*/"})) continue;
        if (fortran ? text.starts_with('!') : open == 0 && text.starts_with("* ")) continue;
        const std::size_t indent = lines[i].find_first_not_of(" \t");
        // The indent must agree, or one misread bracket would swallow the rest of the file.
        const bool goes_on = open > 0 && (indent > statement_indent || closes_bracket(text.front()));
        const bool only_closes =
            text.find_first_not_of("(){}[];, ") == nowhere || is_one_of(text, {"end", "else", "} else {"});
        if (goes_on) {
            found.add({{found.statements.back().lines.first, i + 1}, contains(text, ignore_marker)});
        } else if (!only_closes) {
            const std::string_view code = text.substr(0, text.size() - (text.ends_with(';') ? 1 : 0));
            // In some languages a bare name is a call.
            const bool moves = (contains(code, "=") || first_word(code) == "return") && only_moves_values(code);
            found.add({{i + 1, i + 1}, contains(text, ignore_marker), {}, moves});
            statement_indent = indent;
        }
        open = goes_on || !only_closes ? brackets_open_after(text, goes_on ? open : 0) : 0;
    }
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
