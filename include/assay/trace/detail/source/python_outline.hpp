/// Outlines Python without running it.
///
/// Docstrings, signatures, decorators, `pass` and a bare `else:`, `try:` or `finally:` are not statements here.
#pragma once

#include <assay/trace/detail/source/python_calls.hpp>
#include <assay/trace/detail/source/python_lexer.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

class python_outliner {
public:
    explicit python_outliner(std::string name) : name_(std::move(name)) {}

    outline run(std::string_view text) {
        python_lexer lexer(text, name_);
        while (const auto line = lexer.next()) {
            while (!open_.empty() && line->indent <= open_.back().indent) open_.pop_back();
            require_room_to_nest(open_.size(), name_, line->lines.first);
            if (!line->code.starts_with('@')) read(*line);
            for (const open_block& block : open_) found_.definitions[block.index].lines.last = line->lines.last;
        }
        return std::move(found_);
    }

private:
    struct open_block {
        std::size_t index = 0;
        std::size_t indent = 0;
    };

    void read(const logical_line& line) {
        std::string_view rest = line.code;
        std::string_view keyword = take_word(rest);
        if (keyword == "async") keyword = take_word(rest);
        if (keyword == "import" || keyword == "from") read_import(keyword, rest, line.lines.first);
        if (!is_one_of(keyword, {"def", "class", "else", "try", "finally"})) return add_statement(line, line.code);

        const std::size_t colon = top_level_of(rest).find(':');
        if (keyword == "def" || keyword == "class") open(line, keyword == "class", rest.substr(0, colon));
        if (colon != nowhere) add_statement(line, trim(rest.substr(colon + 1)));
    }

    void add_statement(const logical_line& line, std::string_view code) {
        if (code == "pass" || code.find_first_not_of("\" ") == nowhere) return;
        std::vector<std::string> callees = callees_in(code, found_.imports);
        for (const open_block& block : open_) found_.definitions[block.index].has_callees |= !callees.empty();
        if (has_own_operator(code)) callees.clear();
        found_.add({line.lines, line.marked, std::move(callees), only_moves_values(code)});
        if (open_.empty() || contains(code, "isinstance(") || contains(code, "issubclass(")) return;
        for_each_name(code, [&](std::string_view name, std::string_view before, std::string_view) {
            if (!before.ends_with("super(")) found_.definitions[open_.back().index].references.emplace(name);
        });
    }

    void open(const logical_line& line, bool is_class, std::string_view header) {
        definition added{std::string(take_word(header)), is_class, line.lines};
        if (!open_.empty()) added.parent = open_.back().index;
        for_each_name(header, [&](std::string_view name, std::string_view before, std::string_view) {
            if (is_class && !before.ends_with('=')) added.bases.emplace_back(name);
            if (!is_class && before.ends_with('=')) added.references.emplace(name);  // A default, not an annotation.
        });
        open_.push_back({found_.define(std::move(added), name_), line.indent});
    }

    void read_import(std::string_view keyword, std::string_view rest, std::size_t line) {
        std::string package;
        if (keyword == "from") {
            package = take_while(rest, is_dotted_char);
            take_blanks(rest);
            if (take_word(rest) != "import") return;
            if (!package.ends_with('.')) package += '.';
            if (rest == "*") found_.star_imports.insert(package);
            take(rest, "(");
        }
        for (std::string_view item : split(rest, ',')) {
            take_blanks(item);
            const std::string_view name = take_while(item, is_dotted_char);
            take_blanks(item);
            require_short_name(package.size() + name.size(), name_, line);
            if (take_word(item) == "as") {
                found_.imports[std::string(first_word(item))] = package + std::string(name);
            } else if (const std::string head(first_word(name)); !head.empty()) {
                found_.imports[head] = package + head;
            }
        }
    }

    std::string name_;
    outline found_;
    std::vector<open_block> open_;
};

inline outline outline_python(std::string_view text, const std::string& name) {
    return python_outliner(name).run(text);
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
