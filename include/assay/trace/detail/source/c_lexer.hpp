/// Splits C, C++ and CUDA into tokens. Comments, attributes, `#if 0` blocks and most directives give none.
#pragma once

#include <assay/trace/detail/source/outline.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::trace {

struct c_token {
    /// A word, a number, "::" or one sign; `"` for any literal; "#if", "#else" or "#endif" for any of their kind.
    std::string_view text{};
    line_span lines{};
    bool after_blank = false;
};

class c_lexer {
public:
    explicit c_lexer(std::string_view text) : rest_(text) {}

    std::optional<c_token> next() {
        for (bool after_blank = false; !rest_.empty(); after_blank = true) {
            if (skip_non_code()) continue;
            const std::size_t first = line_;
            const std::string_view text = rest_.front() == '#' ? take_directive() : take_code();
            if (!text.empty()) return c_token{text, {first, line_}, after_blank};
        }
        return std::nullopt;
    }

    /// Whether a comment that starts on one of `lines` holds the marker.
    [[nodiscard]] bool is_marked(line_span lines) const {
        const auto marked = marked_lines_.lower_bound(lines.first);
        return marked != marked_lines_.end() && *marked <= lines.last;
    }

private:
    /// Takes all up to the first `end` at or after `from`, and that too.
    std::string_view take_through(std::string_view end, std::size_t from = 0) {
        const std::size_t at = rest_.find(end, from);
        const std::string_view taken = rest_.substr(0, at == nowhere ? at : at + end.size());
        rest_.remove_prefix(taken.size());
        line_ += static_cast<std::size_t>(std::count(taken.begin(), taken.end(), '\n'));
        return taken;
    }

    bool skip_non_code() {
        const std::size_t started_on = line_;
        if (starts_with_any(rest_, {"//", "/*"})) {
            const std::string_view comment = take_through(rest_[1] == '/' ? "\n" : "*/", 2);
            if (contains(comment, ignore_marker)) marked_lines_.insert(started_on);
            for (std::string_view line = comment; line.ends_with("\\\n");) line = take_through("\n");
        } else if (rest_.starts_with("[[")) {
            take_through("]]");
        } else if (is_blank(rest_.front()) || rest_.starts_with("\\\n")) {
            take_through("", 1);
        } else {
            return false;
        }
        return true;
    }

    std::string_view take_code() {
        if (rest_.front() == '"' || rest_.front() == '\'') return take_literal();
        if (is_digit(rest_.front())) return take_while(rest_, [](char c) { return is_word_char(c) || c == '\''; });
        const std::string_view word = take_while(rest_, is_word_char);
        if (word.empty()) return take_through("", rest_.starts_with("::") ? 2 : 1);
        return rest_.starts_with('"') && is_one_of(word, {"R", "LR", "uR", "UR", "u8R"}) ? take_raw_literal() : word;
    }

    /// One that is never closed ends with its line.
    std::string_view take_literal() {
        std::size_t end = 1;
        while (end < rest_.size() && rest_[end] != rest_.front() && rest_[end] != '\n') {
            end += rest_[end] == '\\' ? 2U : 1U;
        }
        take_through("", end < rest_.size() && rest_[end] != '\n' ? end + 1 : end);
        return "\"";
    }

    std::string_view take_raw_literal() {
        constexpr std::size_t longest_delimiter = 16;
        const std::size_t bracket = rest_.substr(0, longest_delimiter + 2).find('(');
        if (bracket == nowhere) return take_literal();
        take_through(concat({")", rest_.substr(1, bracket - 1), "\""}), bracket);
        return "\"";
    }

    /// Empty unless it is a conditional.
    std::string_view take_directive() {
        std::string_view line = take_through("\n");
        std::string_view argument = trim(line.substr(1));
        const std::string_view kind = conditional_kind(take_word(argument));
        const bool never =
            first_word(trim(line.substr(1))) == "if" && trim(argument.substr(0, argument.find('/'))) == "0";
        for (; leaves_comment_open(line) || line.ends_with("\\\n"); line = take_through("\n")) {
            if (leaves_comment_open(line)) take_through("*/");
        }
        return never ? skip_dead_arm() : kind;
    }

    /// The arm after it, if there is one, is then the first.
    std::string_view skip_dead_arm() {
        for (std::size_t depth = 1; !rest_.empty();) {
            std::string_view line = trim(take_through("\n"));
            const std::string_view kind = take(line, "#") ? conditional_kind(first_word(trim(line))) : "";
            if (kind == "#else" && depth == 1) return "#if";
            if (kind == "#if") ++depth;
            if (kind == "#endif" && --depth == 0) break;
        }
        return {};
    }

    static std::string_view conditional_kind(std::string_view directive) noexcept {
        if (directive.starts_with("if")) return "#if";
        return directive.starts_with("el") ? "#else" : directive == "endif" ? "#endif" : "";
    }

    static bool leaves_comment_open(std::string_view line) noexcept {
        while (!line.empty() && !line.starts_with("//")) {
            if (take(line, "/*")) {
                const std::size_t end = line.find("*/");
                if (end == nowhere) return true;
                line.remove_prefix(end + 2);
            } else if (!take_quoted(line)) {
                line.remove_prefix(1);
            }
        }
        return false;
    }

    std::string_view rest_;
    std::size_t line_ = 1;
    std::set<std::size_t> marked_lines_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
