/// Outlines C, C++ and CUDA by their punctuation, without preprocessing.
///
/// Only what stands in a function's body is a statement here, and not labels, a bare `else`, `do` or `try`, or a
/// declaration that runs nothing. A lambda ends the statement around it, and its body holds statements of its own.
#pragma once

#include <assay/trace/detail/source/c_lexer.hpp>
#include <assay/trace/detail/source/c_phrases.hpp>
#include <assay/trace/detail/source/outline.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// A statement or header, as far as it has been read.
struct c_phrase {
    line_span lines{};
    std::size_t brackets = 0;
    bool counted = false;  // It is what follows a lambda.
    std::size_t tokens = 0;
    std::string_view first{};
    std::string_view last{};
    std::string code{};               // Without what stands in brackets.
    std::size_t lambda_at = nowhere;  // The depth in brackets at which a lambda's body is due.
    bool has_colon = false;
    bool initializes_members = false;
    bool names_in_brackets = false;  // Other than in square ones, and other than a constant's or a basic type's.

    void append(const c_token& token) {
        if (tokens++ == 0) first = token.text;
        last = token.text;
        if (closes_bracket(last.front()) && brackets > 0) --brackets;
        if (brackets == 0) code.append(token.after_blank && tokens > 1 ? " " : "").append(last);
        if (brackets != 0 && !code.ends_with('[') && is_word_char(last.front()) && !is_digit(last.front())) {
            names_in_brackets |= !is_one_of(last, {"true", "false", "nullptr", "float", "double", "int"});
        }
        if (opens_bracket(last.front())) ++brackets;
        // Its two ends tell what a phrase is. Dropping the middle bounds what each #if must copy.
        constexpr std::size_t end_size = 2 * longest_name;
        if (code.size() > 3 * end_size) code.erase(end_size, code.size() - 2 * end_size);
    }

    [[nodiscard]] bool is_label() const {
        return tokens <= 1 || first == "case" || is_one_of(last, {"public", "protected", "private"});
    }

    [[nodiscard]] bool may_start_lambda() const {
        return is_one_of(last, {"", "return", "(", ",", "=", "{", "?", ":"});
    }

    /// As against a variable, such as `struct point p {1, 2}`.
    [[nodiscard]] bool heads_local_class() const {
        return is_one_of(first, {"class", "struct", "union"}) && (tokens <= 2 || has_colon || last == "final") &&
               !contains(code, "=");
    }
};

class c_outliner {
public:
    explicit c_outliner(std::string name) : name_(std::move(name)) {}

    outline run(std::string_view text) {
        c_lexer lexer(text);
        while (const auto token = lexer.next()) {
            line_ = token->lines.first;
            if (token->text.starts_with('#')) {
                read_conditional(token->text);
            } else {
                read(*token);
            }
        }
        // Or the functions from here on would go uncounted.
        if (in_body()) throw error({name_, at_.blocks.back().line}, "this block is never closed");
        if (at_.phrase.brackets != 0) {
            throw error({name_, at_.phrase.lines.first}, "a bracket of this statement is never closed");
        }
        for (statement& each : found_.statements) each.marked = lexer.is_marked(each.lines);
        return std::move(found_);
    }

private:
    struct block {
        std::size_t line = 0;
        bool is_body = false;
        std::size_t owner = nowhere;  // The innermost definition.
        bool ends_owner = false;
        std::size_t brackets_around_lambda = nowhere;
    };

    struct position {
        c_phrase phrase;
        std::vector<block> blocks;
    };

    [[nodiscard]] bool in_body() const { return !at_.blocks.empty() && at_.blocks.back().is_body; }
    [[nodiscard]] std::size_t owner() const { return at_.blocks.empty() ? nowhere : at_.blocks.back().owner; }

    /// Each arm of an #if starts from the same place, since each may open the same block.
    void read_conditional(std::string_view kind) {
        if (kind == "#if") {
            require_room_to_nest(conditionals_.size(), name_, line_);
            conditionals_.push_back(at_);
        }
        if (conditionals_.empty()) return;
        if (kind == "#endif") conditionals_.pop_back();
        if (kind != "#else") return;
        for (const block& each : at_.blocks) extend_owner(each);
        at_ = conditionals_.back();
        // A head that several arms finish must not make each arm's function span those before it.
        if (!in_body()) at_.phrase.lines = {line_, line_};
    }

    void read(const c_token& token) {
        c_phrase& phrase = at_.phrase;
        // What stands before these is a macro without a semicolon.
        if (in_body() && phrase.brackets == 0 && is_control(token.text)) forget();
        if (phrase.tokens == 0) phrase.lines = {line_, line_};
        if (phrase.tokens == 0 && is_one_of(token.text, {"else", "do", "try"})) return;
        if (ends_phrase(token.text)) return;
        watch_for_lambda(token.text);
        if (token.text == ":" && phrase.brackets == 0 && !std::exchange(phrase.has_colon, true)) {
            phrase.initializes_members =
                !in_body() && contains(phrase.code, ")") && !class_name_in(skeleton_of(phrase.code));
        }
        phrase.append(token);
        phrase.lines.last = token.lines.last;
        if (token.text == ")" && phrase.brackets == 0 && is_control(phrase.first)) end_statement();
    }

    static bool is_control(std::string_view word) { return is_one_of(word, {"if", "for", "while", "switch"}); }

    /// Acts on a sign that does.
    bool ends_phrase(std::string_view sign) {
        const bool at_top = at_.phrase.brackets == 0;
        if (sign == "{" && in_body() && at_.phrase.lambda_at == at_.phrase.brackets) {
            open_lambda();
        } else if (at_top && sign == "{" && opens_block()) {
            open_block();
        } else if (at_top && sign == "}") {
            close_block();
        } else if (at_top && sign == ";") {
            at_.phrase.lines.last = line_;
            end_statement();
        } else if (at_top && sign == ":" && at_.phrase.is_label()) {
            forget();
        } else {
            return false;
        }
        return true;
    }

    void watch_for_lambda(std::string_view text) {
        c_phrase& phrase = at_.phrase;
        // Kokkos and AMReX start one with a macro.
        if (text.ends_with("_LAMBDA") || (text == "[" && phrase.may_start_lambda())) phrase.lambda_at = phrase.brackets;
        if ((text == "=" || closes_bracket(text.front())) && phrase.lambda_at == phrase.brackets)
            phrase.lambda_at = nowhere;
    }

    /// As against the braces of an initializer.
    [[nodiscard]] bool opens_block() const {
        const c_phrase& header = at_.phrase;
        if (header.tokens == 0 || header.last == ")") return true;
        if (in_body()) return header.heads_local_class();
        return header.initializes_members ? is_one_of(header.last, {"}", "."}) : header.last != "=";
    }

    void push(const block& opened) {
        require_room_to_nest(at_.blocks.size(), name_, line_);
        at_.blocks.push_back(opened);
    }

    void open_lambda() {
        push({line_, true, owner(), false, at_.phrase.brackets});
        end_statement();
    }

    void open_block() {
        if (in_body() && !at_.phrase.heads_local_class()) {
            push({line_, true, owner()});
            return end_statement();
        }
        const std::string skeleton = skeleton_of(at_.phrase.code);
        const auto class_name = class_name_in(skeleton);
        const std::string name = class_name ? *class_name : function_name_in(skeleton);
        if (name.empty()) {
            push({line_, false, owner()});
        } else {
            const line_span lines{at_.phrase.lines.first, line_};
            push({line_, !class_name, found_.define({name, class_name.has_value(), lines, owner()}, name_), true});
        }
        forget();
    }

    void close_block() {
        end_statement();
        if (at_.blocks.empty()) return;  // A macro opened it.
        const block closed = at_.blocks.back();
        at_.blocks.pop_back();
        extend_owner(closed);
        if (closed.brackets_around_lambda == nowhere) return;
        at_.phrase = {{line_, line_}, closed.brackets_around_lambda, true, 2, "[", "}"};
    }

    void extend_owner(const block& inside) {
        if (inside.ends_owner) found_.definitions[inside.owner].lines.last = line_;
    }

    void end_statement() {
        if (in_body() && !at_.phrase.counted && makes_code(at_.phrase.code))
            found_.add({.lines = at_.phrase.lines,
                        .only_moves = !at_.phrase.names_in_brackets && only_moves_values(at_.phrase.code)});
        forget();
    }

    void forget() { at_.phrase = {}; }

    std::string name_;
    std::size_t line_ = 1;
    position at_;
    std::vector<position> conditionals_;
    outline found_;
};

inline outline outline_c(std::string_view text, const std::string& name) { return c_outliner(name).run(text); }

}  // namespace assay::inline ASSAY_ABI::detail::trace
