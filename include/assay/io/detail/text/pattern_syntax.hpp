/// Reads the source of a regular expression: respells Python's forms as Perl's, lists the named groups, and finds
/// text that every match holds, so that a caller can skip most of a file without running the pattern.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/utf8.hpp>
#include <assay/core/error.hpp>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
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

/// Throws for what Boost.Regex would misread or cannot be trusted with.
class pattern_translator {
public:
    static constexpr std::size_t longest_pattern = 16'384;

    explicit pattern_translator(std::string_view source) noexcept : rest_(source) {}

    translated_pattern translate() && {
        if (rest_.size() > longest_pattern)
            throw error("it is longer than the limit of " + counted(longest_pattern, "byte"));
        if (rest_.starts_with("(?a)") || rest_.starts_with("(?u)")) advance(4);
        while (!rest_.empty()) {
            if (const auto wide = take_wide_character()) {
                add_wide_character(*wide);
                continue;
            }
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
    static constexpr std::string_view simple_escapes = "AbBdDsSwWZnrtfv";  // Others go on beyond their letter.

    std::string_view advance(std::size_t size) noexcept {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void copy(std::size_t size) { result_.perl += advance(size); }

    void respell(std::size_t size, std::string_view perl) {
        advance(size);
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
        if (!contains(simple_escapes, {&c, 1})) certain_ = false;
        if (c == 'Z') return respell(2, "\\z");
        if (c == 'v') return respell(2, "\\x0B");
        if (c == 'K' && depth_ != 0) throw error("\\K is not supported within a group");
        copy(2);
    }

    /// The bytes of a character beyond ASCII, or of any that is written as \u00B5.
    std::optional<std::string> take_wide_character() {
        const std::size_t backslash = rest_.size() > 1 && rest_[0] == '\\' ? 1 : 0;
        if (const code_point next = first_code_point(rest_.substr(backslash)); next.size > 1) {
            return std::string(advance(backslash + next.size).substr(backslash));
        }
        if (!rest_.starts_with("\\u") && !rest_.starts_with("\\U")) return std::nullopt;
        const std::size_t digits = rest_[1] == 'u' ? 4 : 8;
        const std::string_view hex = advance(2 + digits).substr(2);
        std::uint32_t code = 0;
        const char* const end = std::from_chars(hex.data(), hex.data() + hex.size(), code, 16).ptr;
        if (hex.size() != digits || end != hex.data() + digits || code > 0x10FFFF) {
            throw error("expected a character's number after \\u or \\U");
        }
        std::string bytes;
        append_utf8(bytes, code);
        return bytes;
    }

    static std::string in_hex(std::string_view bytes) {
        std::string escaped;
        for (const char byte : bytes) append_hex_byte(escaped += "\\x", byte);
        return escaped;
    }

    void add_wide_character(const std::string& bytes) {
        if (!rest_.empty() && contains("*+?{", rest_.substr(0, 1))) {
            end_run();
            result_.perl += concat({"(?:", in_hex(bytes), ")"});  // So that the repeat takes all its bytes.
            return;
        }
        for (const char byte : bytes) add_literal(byte);
        result_.perl += bytes.size() == 1 ? in_hex(bytes) : bytes;
    }

    /// Boost's sets hold single bytes, so wider members become alternatives beside the set.
    void read_set() {
        end_run();
        const bool negated = advance(rest_.starts_with("[^") ? 2 : 1).size() == 2;
        std::string narrow;
        std::vector<std::string> wide;
        bool after_dash = false;
        for (bool first = true; first || !rest_.starts_with(']'); first = false) {
            if (rest_.empty()) throw error("a [ never closes");
            const bool in_range = std::exchange(after_dash, !first && rest_.starts_with('-'));
            const std::optional<std::string> character = take_wide_character();
            if (!character || character->size() == 1) {
                narrow += character ? in_hex(*character) : take_set_member();
            } else if (in_range || (rest_.starts_with('-') && !rest_.starts_with("-]"))) {
                throw error("a range in a set cannot go beyond ASCII; list the characters, or use [^\\x00-\\x7F]");
            } else {
                wide.push_back(in_hex(*character));
            }
        }
        advance(1);
        const std::string set = concat({negated ? "[^" : "[", narrow, "]"});
        if (wide.empty()) {
            result_.perl += set;
        } else if (negated) {
            result_.perl += concat({"(?:(?!", join(wide, "|"), ")", narrow.empty() ? "[\\s\\S]" : set, ")"});
        } else {
            if (!narrow.empty()) wide.push_back(set);
            result_.perl += concat({"(?:", join(wide, "|"), ")"});
        }
    }

    std::string take_set_member() {
        const std::size_t name_end = skip_while(rest_, rest_.starts_with("[:^") ? 3 : 2, is_letter);
        if (rest_.starts_with("[:") && rest_.substr(name_end).starts_with(":]")) {
            certain_ = false;  // After a dash, Boost ends the set here.
            return std::string(advance(name_end + 2));
        }
        // Boost would read "[." and "[=" as POSIX does, and a ^ may come first once wide members are out.
        if (contains("[]^", rest_.substr(0, 1))) return concat({"\\", advance(1)});
        // Some escapes may take a ] along.
        if (rest_.size() > 1 && rest_[0] == '\\' && is_letter(rest_[1]) &&
            !contains(simple_escapes, rest_.substr(1, 1)))
            certain_ = false;
        return std::string(advance(rest_.starts_with('\\') ? 2 : 1));
    }

    static bool is_recursion_or_verb(std::string_view opening) noexcept {
        if (!take(opening, "(?")) return opening.starts_with("(*");
        if (!take(opening, "-")) take(opening, "+");
        return opening.starts_with("P>") || (!opening.empty() && contains("0123456789R&|", opening.substr(0, 1)));
    }

    void read_group_opening() {
        end_run();
        if (take(rest_, "(?P=")) {
            result_.perl += concat({"\\k<", take_name(")"), ">"});
            return;
        }
        if (is_recursion_or_verb(rest_)) throw error("recursion, (?| and (* are not supported");
        ++depth_;
        const bool looks_behind = rest_.starts_with("(?<=") || rest_.starts_with("(?<!");
        if (rest_.starts_with("(?P<") || (rest_.starts_with("(?<") && !looks_behind)) {
            respell(rest_.find('<') + 1, "(?<");
            const std::string_view name = take_name(">");
            result_.perl += concat({name, ">"});
            return note_name(name);
        }
        const bool plain = looks_behind || rest_.starts_with("(?:") || rest_.starts_with("(?=") ||
                           rest_.starts_with("(?!") || !(rest_.starts_with("(?") || rest_.starts_with("(*"));
        if (!plain) certain_ = false;  // Flags such as (?i) change what the text after them means.
        copy(1);
    }

    std::string_view take_name(std::string_view closing) {
        const std::string_view name = take_while(rest_, [](char c) {
            return is_letter(c) || is_digit(c) || contains("_.- ", {&c, 1}) || static_cast<unsigned char>(c) >= 0x80;
        });
        if (name.empty() || !take(rest_, closing)) throw error("expected a group's name, then " + std::string(closing));
        return name;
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
