/// Joins Python's physical lines into logical ones, without their comments and the content of their strings.
#pragma once

#include <assay/core/error.hpp>
#include <assay/trace/detail/source/outline.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail::trace {

struct logical_line {
    line_span lines{};
    std::size_t indent = 0;
    std::string code{};  // Each string is a lone `"`.
    bool marked = false;
};

class python_lexer {
public:
    python_lexer(std::string_view text, std::string name) : rest_(text), name_(std::move(name)) {}

    std::optional<logical_line> next() {
        while (!rest_.empty()) {
            logical_line found{{line_, line_}, take_indent()};
            take_code(found);
            found.code = std::string(trim(found.code));
            if (!found.code.empty()) return found;
        }
        return std::nullopt;
    }

private:
    static constexpr std::size_t deepest_string = 150;  // Python's own limit for nested f-strings.

    char take_char() noexcept {
        const char c = rest_.front();
        rest_.remove_prefix(1);
        if (c == '\n') ++line_;
        return c;
    }

    std::size_t take_indent() noexcept {
        std::size_t width = 0;
        for (const char c : take_while(rest_, [](char blank) { return blank != '\n' && is_blank(blank); })) {
            width = c == '\t' ? width / 8 * 8 + 8 : c == ' ' ? width + 1 : 0;
        }
        return width;
    }

    void take_code(logical_line& found) {
        std::size_t depth = 0;
        while (!rest_.empty()) {
            found.lines.last = line_;
            if (rest_.front() == '#') {
                found.marked |= contains(take_while(rest_, [](char c) { return c != '\n'; }), ignore_marker);
            } else if (at_quote()) {
                const std::string_view prefix = string_prefix(found.code);
                skip_string(prefix, 0);
                found.code.resize(found.code.size() - prefix.size());
                found.code += '"';
            } else if (take(rest_, "\\\n")) {
                ++line_;
                found.code += ' ';
            } else {
                const char c = take_char();
                if (c == '\n' && depth == 0) return;
                if (opens_bracket(c)) ++depth;
                if (closes_bracket(c) && depth > 0) --depth;
                found.code += is_blank(c) ? ' ' : c;
            }
        }
        if (depth != 0) throw error({name_, found.lines.first}, "a bracket of this statement is never closed");
    }

    [[nodiscard]] bool at_quote() const noexcept { return rest_.front() == '"' || rest_.front() == '\''; }

    static std::string_view string_prefix(std::string_view before) noexcept {
        const std::string_view word = last_word(before);
        return word.size() <= 2 && word.find_first_not_of("rbfutRBFUT") == nowhere ? word : "";
    }

    void skip_string(std::string_view prefix, std::size_t nesting) {
        const std::size_t opened_on = line_;
        const std::string_view quote = rest_.substr(0, starts_with_any(rest_, {"'''", R"(""")"}) ? 3 : 1);
        const bool formatted = prefix.find_first_of("fFtT") != nowhere;
        rest_.remove_prefix(quote.size());
        while (!take(rest_, quote)) {
            if (rest_.empty() || (rest_.front() == '\n' && quote.size() == 1) || nesting > deepest_string) {
                throw error({name_, opened_on}, "this string is never closed");
            }
            const char c = take_char();
            if (c == '\\' && !rest_.empty() && rest_.front() != '{') take_char();
            if (c == '{' && formatted && !take(rest_, "{")) skip_field(nesting);
        }
    }

    /// The expression in an f-string's braces may hold strings, since Python 3.12 even in the same quotes.
    void skip_field(std::size_t nesting) {
        const char* const start = rest_.data();
        for (std::size_t depth = 0; !rest_.empty();) {
            if (at_quote()) {
                skip_string(string_prefix({start, rest_.data()}), nesting + 1);
                continue;
            }
            const char c = take_char();
            if (depth == 0 && (c == '}' || c == ':')) return;
            if (opens_bracket(c)) ++depth;
            if (closes_bracket(c) && depth > 0) --depth;
        }
    }

    std::string_view rest_;
    std::string name_;
    std::size_t line_ = 1;
};

/// `code` with what stands inside brackets turned to blanks, so that positions stay the same.
inline std::string top_level_of(std::string_view code) {
    std::string top(code);
    std::size_t depth = 0;
    for (char& c : top) {
        if (closes_bracket(c) && depth > 0) --depth;
        const bool inside = depth > 0;
        if (opens_bracket(c)) ++depth;
        if (inside) c = ' ';
    }
    return top;
}

/// Calls `visit` with each dotted name of `code`, the code before it and the code after it.
template <class Visitor>
void for_each_name(std::string_view code, Visitor visit) {
    for (std::string_view rest = code; !rest.empty();) {
        const std::string_view before = code.substr(0, code.size() - rest.size());
        const std::string_view name = take_while(rest, is_dotted_char);
        if (name.empty()) {
            rest.remove_prefix(1);
        } else if (!is_digit(name.front())) {
            visit(name, trim(before), trim(rest));
        }
    }
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
