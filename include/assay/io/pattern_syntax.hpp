/// Reads the source of a regular expression: respells Python's forms as Perl's, lists the named groups, and finds
/// text that every match holds, so that a caller can skip most of a file without running the pattern.
#pragma once

#include <assay/core/strings.hpp>
#include <assay/core/utf8.hpp>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct translated_pattern {
    std::string perl{};
    std::vector<std::string> group_names{};
    std::string required_text{};  ///< Empty when none is certain.
};

class pattern_translator {
public:
    explicit pattern_translator(std::string_view source) noexcept : rest_(source) {}

    translated_pattern translate() && {
        while (!rest_.empty()) {
            switch (rest_.front()) {
                case '\\': read_escape(); break;
                case '[': read_set(); break;
                case '(': read_group_opening(); break;
                case '{': read_brace(); break;
                default: read_character();
            }
        }
        end_run();
        if (!certain_) result_.required_text.clear();
        return std::move(result_);
    }

private:
    std::string_view take(std::size_t size) noexcept {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void copy(std::size_t size) { result_.perl += take(size); }

    void respell(std::size_t size, std::string_view perl) {
        take(size);
        result_.perl += perl;
    }

    void add_literal(char c) {
        if (depth_ == 0) run_ += c;
    }

    void end_run() {
        if (run_.size() > result_.required_text.size()) result_.required_text = run_;
        run_.clear();
    }

    /// A repeat may leave out the character before it.
    void end_run_before_repeat() {
        if (!run_.empty()) run_.pop_back();
        end_run();
    }

    void read_character() {
        const char c = rest_.front();
        copy(1);
        if (c == '*' || c == '?' || c == '+') return end_run_before_repeat();
        if (c == ')') --depth_;
        if (c == '|' && depth_ == 0) certain_ = false;
        contains(".^$|)", {&c, 1}) ? end_run() : add_literal(c);
    }

    void read_escape() {
        const char c = rest_.size() > 1 ? rest_[1] : 'Q';
        if (!is_letter(c) && !is_digit(c)) {
            add_literal(c);
            // Boost would take these four for boundaries.
            return contains("<>`'", {&c, 1}) ? respell(2, {&c, 1}) : copy(2);
        }
        end_run();
        // Other escapes go on beyond their letter.
        if (!contains("AbBdDsSwWZnrtfv", {&c, 1})) certain_ = false;
        if (c == 'Z') return respell(2, "\\z");
        if (c == 'v') return respell(2, "\\x0B");
        if (c == 'u' || c == 'U') return read_code_point(c == 'u' ? 4 : 8);
        copy(2);
    }

    void read_code_point(std::size_t digits) {
        const std::string_view hex = rest_.substr(2, digits);
        std::uint32_t code = 0;
        if (std::from_chars(hex.data(), hex.data() + hex.size(), code, 16).ptr != hex.data() + digits) return copy(2);
        std::string bytes;
        append_utf8(bytes, code);
        respell(2 + digits, "(?:");
        for (const char byte : bytes) append_hex_byte(result_.perl += "\\x", byte);
        result_.perl += ')';
    }

    void read_set() {
        end_run();
        copy(rest_.starts_with("[^") ? 2 : 1);
        if (rest_.starts_with(']')) copy(1);
        while (!rest_.empty() && rest_.front() != ']') {
            if (rest_.starts_with("[:") && contains(rest_, ":]")) {
                copy(rest_.find(":]") + 2);
            } else if (rest_.front() == '[') {
                respell(1, "\\[");  // Boost would read "[." and "[=" as POSIX does.
            } else {
                copy(rest_.front() == '\\' ? 2 : 1);
            }
        }
        copy(1);
    }

    void read_group_opening() {
        end_run();
        if (rest_.starts_with("(?P=") && contains(rest_, ")")) {
            respell(4, "\\k<");
            copy(rest_.find(')'));
            return respell(1, ">");
        }
        if (rest_.starts_with("(?a)") || rest_.starts_with("(?u)")) return respell(4, "");
        ++depth_;
        const bool looks_behind = rest_.starts_with("(?<=") || rest_.starts_with("(?<!");
        if (rest_.starts_with("(?P<") || (rest_.starts_with("(?<") && !looks_behind)) {
            respell(rest_.find('<') + 1, "(?<");
            return note_name(rest_.substr(0, rest_.find('>')));
        }
        const bool plain = looks_behind || rest_.starts_with("(?:") || rest_.starts_with("(?=") ||
                           rest_.starts_with("(?!") || !(rest_.starts_with("(?") || rest_.starts_with("(*"));
        if (!plain) certain_ = false;  // Flags such as (?i) change what the text after them means.
        copy(1);
    }

    void note_name(std::string_view name) {
        std::vector<std::string>& names = result_.group_names;
        if (std::find(names.begin(), names.end(), name) == names.end()) names.emplace_back(name);
    }

    void read_brace() {
        const std::size_t end = rest_.find_first_not_of("0123456789, ", 1);
        end_run_before_repeat();
        if (end == std::string_view::npos || end == 1 || rest_[end] != '}') return respell(1, "\\{");
        respell(1, rest_[1] == ',' ? "{0" : "{");
        copy(end);
    }

    std::string_view rest_;
    translated_pattern result_;
    std::string run_;  // Literal characters in a row, outside all groups.
    int depth_ = 0;
    bool certain_ = true;
};

}  // namespace assay::inline ASSAY_ABI::detail
