/// Outlines C, C++ and CUDA by their punctuation, without preprocessing.
///
/// Only what stands in a function's body is a statement here, and not labels, a bare `else`, `do` or `try`, or a
/// declaration that runs nothing. A lambda ends the statement around it, and its body holds statements of its own.
#pragma once

#include <assay/trace/c_phrases.hpp>
#include <assay/trace/outline.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

class c_outliner {
public:
    c_outliner(std::string_view text, std::string name) : rest_(text), name_(std::move(name)) {}

    outline run() {
        while (!rest_.empty()) {
            if (!skip_non_code()) read_code();
        }
        // Or the functions from here on would go uncounted.
        if (in_body()) throw error({name_, at_.blocks.back().line}, "this block is never closed");
        if (at_.phrase.brackets != 0)
            throw error({name_, at_.phrase.lines.first}, "a bracket of this statement is never closed");
        for (statement& each : found_.statements) {
            const auto marked = marked_lines_.lower_bound(each.lines.first);
            each.marked = marked != marked_lines_.end() && *marked <= each.lines.last;
        }
        return std::move(found_);
    }

private:
    /// The statement or header in hand.
    struct c_phrase {
        std::string code{};
        line_span lines{};
        std::size_t brackets = 0;
        std::size_t lambda_at = nowhere;  // The depth in brackets at which a lambda's body is due.
        bool counted = false;             // It is what follows a lambda.
    };

    struct block {
        std::size_t line = 0;
        bool is_body = false;
        std::size_t owner = nowhere;  // The innermost definition.
        bool ends_owner = false;
        c_phrase resumed{};
    };

    struct position {
        c_phrase phrase;
        std::vector<block> blocks;
    };

    [[nodiscard]] bool in_body() const { return !at_.blocks.empty() && at_.blocks.back().is_body; }
    [[nodiscard]] std::size_t owner() const { return at_.blocks.empty() ? nowhere : at_.blocks.back().owner; }
    std::string& code() { return at_.phrase.code; }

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
            skip_directive();
        } else if (is_blank(rest_.front())) {
            skip_through(rest_.substr(0, 1), 0);
        } else {
            return false;
        }
        if (!code().empty() && code().back() != ' ') code() += ' ';
        return true;
    }

    /// Each arm of an #if starts from the same place, since each may open the same block.
    void skip_directive() {
        std::string_view line = skip_through("\n", 0);
        const std::string_view directive = first_word(trim(line.substr(1)));
        while (line.ends_with("\\\n")) line = skip_through("\n", 0);
        if (directive.starts_with("if")) {
            require_room_to_nest(conditionals_.size(), name_, line_ - 1);
            conditionals_.push_back(at_);
        }
        if (conditionals_.empty()) return;
        if (directive.starts_with("el")) at_ = conditionals_.back();
        if (directive == "endif") conditionals_.pop_back();
    }

    void read_code() {
        if (code().empty()) at_.phrase.lines.first = line_;
        const char c = rest_.front();
        if (c == '"' || c == '\'') {
            skip_literal();
            code() += '"';
        } else if (is_digit(c)) {
            code() += take_while(rest_, [](char next) { return is_word_char(next) || next == '\''; });
        } else if (is_word_char(c)) {
            read_word(take_while(rest_, is_word_char));
        } else if (take(rest_, "::")) {
            code() += "::";
        } else {
            rest_.remove_prefix(1);
            read_punctuation(c);
        }
        at_.phrase.lines.last = line_;
    }

    void skip_literal() {
        constexpr std::size_t longest_delimiter = 16;
        const std::size_t bracket = rest_.substr(0, longest_delimiter + 2).find('(');
        if (code().ends_with('R') && rest_.front() == '"' && bracket != nowhere) {
            skip_through(")" + std::string(rest_.substr(1, bracket - 1)) + '"', bracket);
            return;
        }
        std::size_t end = 1;
        while (end < rest_.size() && rest_[end] != rest_.front() && rest_[end] != '\n')
            end += rest_[end] == '\\' ? 2U : 1U;
        skip_through("", (std::min)(end + 1, rest_.size()));
    }

    void read_word(std::string_view word) {
        const bool at_top = in_body() && at_.phrase.brackets == 0;
        // What stands before these is a macro without a semicolon.
        if (at_top && is_control(word)) at_.phrase = {.lines = {line_, line_}};
        if (code().empty() && is_one_of(word, {"else", "do", "try"})) return;
        if (word.ends_with("_LAMBDA")) at_.phrase.lambda_at = at_.phrase.brackets;  // As in Kokkos and AMReX.
        code() += word;
    }

    static bool is_control(std::string_view word) { return is_one_of(word, {"if", "for", "while", "switch"}); }

    void read_punctuation(char c) {
        c_phrase& phrase = at_.phrase;
        if (c == '{' && in_body() && phrase.lambda_at == phrase.brackets) return open_lambda();
        if (phrase.brackets == 0) {
            if (c == '{' && opens_block()) return open_block();
            if (c == '}') return close_block();
            if (c == ';') return end_statement(line_);
            if (c == ':' && is_label()) return forget();
        }
        if (c == '[' && starts_lambda()) phrase.lambda_at = phrase.brackets;
        if ((c == '=' || closes_bracket(c)) && phrase.lambda_at == phrase.brackets) phrase.lambda_at = nowhere;
        phrase.code += c;
        if (opens_bracket(c)) ++phrase.brackets;
        if (closes_bracket(c) && phrase.brackets > 0) --phrase.brackets;
        if (c == ')' && phrase.brackets == 0 && is_control(first_word(phrase.code))) end_statement(line_);
    }

    [[nodiscard]] bool starts_lambda() const {
        const std::string_view before = trim(at_.phrase.code);
        if (rest_.starts_with('[')) return false;  // An attribute.
        return before.empty() || before == "return" || std::string_view("(,={?:").find(before.back()) != nowhere;
    }

    [[nodiscard]] bool is_label() const {
        const std::string_view keyword = first_word(at_.phrase.code);
        return keyword == "case" || trim(at_.phrase.code) == keyword ||
               is_one_of(last_word(trim(at_.phrase.code)), {"public", "protected", "private"});
    }

    /// As against the braces of an initialiser.
    [[nodiscard]] bool opens_block() const {
        const std::string_view header = trim(at_.phrase.code);
        if (header.empty() || header.ends_with(')') || header.ends_with("]]")) return true;
        if (in_body()) return false;
        const bool initialises_member = (contains(header, ") :") || contains(header, "): ")) && !header.ends_with('}');
        return !header.ends_with('=') && !initialises_member;
    }

    void push(block opened) {
        require_room_to_nest(at_.blocks.size(), name_, line_);
        at_.blocks.push_back(std::move(opened));
    }

    void open_lambda() {
        push({line_, true, owner(), false, {"lambda", {line_, line_}, at_.phrase.brackets, nowhere, true}});
        end_statement(at_.phrase.lines.last);
    }

    void open_block() {
        if (in_body()) {
            push({line_, true, owner()});
            return end_statement(at_.phrase.lines.last);
        }
        const std::string skeleton = skeleton_of(code());
        const auto class_name = class_name_in(skeleton);
        const std::string name = class_name ? *class_name : function_name_in(skeleton);
        if (name.empty()) {
            push({line_, false, owner()});
        } else {
            found_.definitions.push_back({name, class_name.has_value(), {at_.phrase.lines.first, line_}, owner()});
            push({line_, !class_name, found_.definitions.size() - 1, true});
        }
        forget();
    }

    void close_block() {
        end_statement(at_.phrase.lines.last);
        if (at_.blocks.empty()) return;  // A macro opened it.
        if (at_.blocks.back().ends_owner) found_.definitions[owner()].lines.last = line_;
        at_.phrase = std::move(at_.blocks.back().resumed);
        at_.blocks.pop_back();
    }

    void end_statement(std::size_t last_line) {
        if (in_body() && !at_.phrase.counted && makes_code(code())) found_.add({{at_.phrase.lines.first, last_line}});
        forget();
    }

    void forget() { at_.phrase = {}; }

    std::string_view rest_;
    std::string name_;
    std::size_t line_ = 1;
    position at_;
    std::vector<position> conditionals_;
    std::set<std::size_t> marked_lines_;
    outline found_;
};

inline outline outline_c(std::string_view text, const std::string& name) { return c_outliner(text, name).run(); }

}  // namespace assay::inline ASSAY_ABI::detail::trace
