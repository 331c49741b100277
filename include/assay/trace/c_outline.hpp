/// Outlines C, C++ and CUDA by their punctuation, without preprocessing.
///
/// Only what stands in a function's body is a statement here, and not labels, a bare `else`, `do` or `try`, or a
/// declaration that initialises nothing.
#pragma once

#include <assay/trace/outline.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail::trace {

class c_outliner {
public:
    explicit c_outliner(std::string_view text) : rest_(text) {}

    outline run() {
        while (!rest_.empty()) {
            if (!skip_non_code()) read_code();
        }
        for (statement& each : found_.statements) {
            const auto marked = marked_lines_.lower_bound(each.lines.first);
            each.marked = marked != marked_lines_.end() && *marked <= each.lines.last;
        }
        return std::move(found_);
    }

private:
    /// Takes all up to the first `end` at or after `from`, and that too.
    std::string_view skip_through(std::string_view end, std::size_t from) {
        const std::size_t at = rest_.find(end, from);
        const std::string_view skipped = rest_.substr(0, at == nowhere ? at : at + end.size());
        rest_.remove_prefix(skipped.size());
        line_ += static_cast<std::size_t>(std::count(skipped.begin(), skipped.end(), '\n'));
        return skipped;
    }

    bool skip_non_code() {
        const std::size_t started_on = line_;
        if (starts_with_any(rest_, {"//", "/*"})) {
            if (contains(skip_through(rest_[1] == '/' ? "\n" : "*/", 2), ignore_marker))
                marked_lines_.insert(started_on);
        } else if (rest_.front() == '#') {
            while (skip_through("\n", 0).ends_with("\\\n")) {
            }
        } else if (is_blank(rest_.front())) {
            skip_through(rest_.substr(0, 1), 0);
        } else {
            return false;
        }
        if (!code_.empty() && code_.back() != ' ') code_ += ' ';
        return true;
    }

    void read_code() {
        if (code_.empty()) lines_.first = line_;
        const char c = rest_.front();
        if (c == '"' || c == '\'') {
            skip_literal();
            code_ += '"';
        } else if (is_digit(c)) {
            code_ += take_while(rest_, [](char next) { return is_word_char(next) || next == '\''; });
        } else if (is_word_char(c)) {
            read_word(take_while(rest_, is_word_char));
        } else if (take(rest_, "::")) {
            code_ += "::";
        } else {
            rest_.remove_prefix(1);
            read_punctuation(c);
        }
        lines_.last = line_;
    }

    void skip_literal() {
        constexpr std::size_t longest_delimiter = 16;
        const std::size_t bracket = rest_.substr(0, longest_delimiter + 2).find('(');
        if (code_.ends_with('R') && rest_.front() == '"' && bracket != nowhere) {
            skip_through(")" + std::string(rest_.substr(1, bracket - 1)) + '"', bracket);
            return;
        }
        std::size_t end = 1;
        while (end < rest_.size() && rest_[end] != rest_.front() && rest_[end] != '\n')
            end += rest_[end] == '\\' ? 2U : 1U;
        skip_through("", (std::min)(end + 1, rest_.size()));
    }

    void read_word(std::string_view word) {
        if (code_.empty() && is_one_of(word, {"else", "do", "try"})) return;
        if (code_.empty()) keyword_ = word;
        code_ += word;
    }

    void read_punctuation(char c) {
        if (brackets_ == 0 && c == '{' && opens_block()) return open_block();
        if (brackets_ == 0 && c == '}') return close_block();
        if (brackets_ == 0 && c == ';') return end_statement(line_);
        if (brackets_ == 0 && c == ':' && is_label()) return forget();
        code_ += c;
        if (c == '(' || c == '[' || c == '{') ++brackets_;
        if ((c == ')' || c == ']' || c == '}') && brackets_ > 0) --brackets_;
        const bool ends_header = c == ')' && brackets_ == 0 && is_one_of(keyword_, {"if", "for", "while", "switch"});
        if (ends_header) end_statement(line_);
    }

    [[nodiscard]] bool is_label() const { return keyword_ == "case" || trim(code_) == keyword_; }

    /// As against the braces of an initialiser.
    [[nodiscard]] bool opens_block() const {
        const std::string_view header = trim(code_);
        if (header.empty() || header.ends_with(')')) return true;
        if (body_depth_ > 0) {  // Only a lambda is left.
            return contains(header, "= [") &&
                   (header.ends_with(']') || header.ends_with("mutable") || contains(header, "->"));
        }
        const bool initialises_member = (contains(header, ") :") || contains(header, "): ")) && !header.ends_with('}');
        return !header.ends_with('=') && !initialises_member;
    }

    /// The last word that a bracket follows, before any member initialisers; empty if there is none.
    [[nodiscard]] std::string_view function_name() const {
        const std::string_view header =
            std::string_view(code_).substr(0, (std::min)(code_.find(") :"), code_.find("): ")));
        std::string_view name;
        std::size_t depth = 0;
        for (std::size_t i = 0; i < header.size(); ++i) {
            if (header[i] == ')' && depth > 0) --depth;
            if (header[i] != '(' || depth++ > 0) continue;
            const std::string_view word = last_word(trim(header.substr(0, i)));
            const bool attribute = word.starts_with("__") || is_one_of(word, {"alignas", "decltype", "noexcept"});
            if (!attribute) name = word.empty() ? "operator" : word;
        }
        return name;
    }

    void open_block() {
        if (body_depth_ > 0) {
            end_statement(lines_.last);
            ++body_depth_;
        } else if (const std::string_view name = function_name(); !name.empty()) {
            found_.definitions.push_back({std::string(name), false, {lines_.first, line_}});
            body_depth_ = 1;
        }
        forget();
    }

    void close_block() {
        end_statement(lines_.last);
        if (body_depth_ > 0 && --body_depth_ == 0) found_.definitions.back().lines.last = line_;
    }

    [[nodiscard]] bool makes_code() const {
        if (is_one_of(keyword_, {"using", "typedef", "static_assert", "constexpr", "catch"})) return false;
        return is_one_of(keyword_, {"return", "break", "continue", "goto", "throw", "delete"}) ||
               code_.find_first_of("=({") != nowhere || contains(code_, "++") || contains(code_, "--") ||
               contains(code_, "<<");
    }

    void end_statement(std::size_t last_line) {
        if (body_depth_ > 0 && makes_code()) found_.add({{lines_.first, last_line}});
        forget();
    }

    void forget() {
        code_.clear();
        keyword_ = {};
    }

    std::string_view rest_;
    std::size_t line_ = 1;
    std::string code_;  // Of the statement in hand, which starts with keyword_ and covers lines_.
    std::string_view keyword_;
    line_span lines_;
    std::size_t brackets_ = 0;
    std::size_t body_depth_ = 0;
    std::set<std::size_t> marked_lines_;
    outline found_;
};

inline outline outline_c(std::string_view text) { return c_outliner(text).run(); }

}  // namespace assay::inline ASSAY_ABI::detail::trace
