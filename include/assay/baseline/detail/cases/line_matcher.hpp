/// Parses a line pattern, and finds the numbers that its placeholders stand for in a line.
#pragma once

#include <assay/baseline/detail/numbers/difference.hpp>
#include <assay/core/error.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class line_matcher {
public:
    struct placeholder {
        bool integer = false;
        number_tolerance allowed{};
    };

    line_matcher(std::string source, location origin) : source_(std::move(source)), origin_(std::move(origin)) {
        std::string_view rest = source_;
        anchored_ = rest.starts_with('^');
        if (anchored_) rest.remove_prefix(1);
        if (source_.empty()) reject("is empty");
        if (source_.size() > longest) reject("is longer than the limit of " + counted(longest, "byte"));
        for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
            while (char_at(rest, open + 2) == '{') ++open;
            const std::size_t close = rest.find("}}", open);
            if (close == std::string_view::npos) reject("has {{ without }}");
            literals_.emplace_back(rest.substr(0, open));
            placeholders_.push_back(parse_placeholder(rest.substr(open + 2, close - open - 2)));
            rest.remove_prefix(close + 2);
        }
        literals_.emplace_back(rest);
    }

    [[nodiscard]] const std::string& source() const noexcept { return source_; }
    [[nodiscard]] const std::vector<placeholder>& placeholders() const noexcept { return placeholders_; }

    /// The text before each placeholder, then that after the last.
    [[nodiscard]] const std::vector<std::string>& literals() const noexcept { return literals_; }

    /// Appends the placeholders' texts to `numbers`, for each match from left to right or for only the first.
    /// Throws if matching explodes.
    bool match(std::string_view line, log_comma comma, std::vector<std::string_view>& numbers, bool only_first) const {
        constexpr std::size_t spare_steps = 100'000;
        attempt state{line, comma, numbers, spare_steps + 16 * line.size()};
        const std::string& head = literals_.front();
        if (anchored_) return line.starts_with(head) && match_from(0, head.size(), state);
        bool found = false;
        for (std::size_t at = line.find(head); at != std::string_view::npos; at = line.find(head, at + 1)) {
            if (head.empty() && at != 0 && continues_a_run(line, at)) continue;
            if (!match_from(0, at + head.size(), state)) continue;
            found = true;
            if (only_first || placeholders_.empty()) break;
            // The text after the last number may also open the next match, as in "|{{float}}|".
            at = offset_in(line, numbers.back()) + numbers.back().size() - 1;
        }
        return found;
    }

private:
    static constexpr std::size_t longest = 10'000;  // It also bounds the depth of matching.

    struct attempt {
        std::string_view line;
        log_comma comma;
        std::vector<std::string_view>& numbers;
        std::size_t steps_left;
    };

    [[noreturn]] void reject(const std::string& problem) const {
        throw error(origin_, "the pattern " + in_quotes(source_) + " " + problem);
    }

    [[nodiscard]] placeholder parse_placeholder(std::string_view inside) const {
        constexpr std::string_view option = ",tolerance=";
        const std::string_view type = inside.substr(0, inside.find(','));
        std::string_view amount = inside.substr(type.size());
        if ((type != "integer" && type != "float") || !(amount.empty() || amount.starts_with(option))) {
            reject("has " + in_quotes(inside) + " in braces; expected integer, float or float,tolerance=T");
        }
        if (!amount.empty()) amount.remove_prefix(option.size());
        const bool percent = amount.ends_with('%');
        if (percent) amount.remove_suffix(1);
        const std::optional<double> size = amount.empty() ? 0.0 : parse_real(amount);
        if (!size || !is_finite(*size) || *size < 0) {
            reject("has the tolerance " + in_quotes(amount) + "; expected a number from 0 up");
        }
        if (type == "integer") return {.integer = true};
        return {.allowed = percent ? number_tolerance{0, *size / 100} : number_tolerance{*size, 0}};
    }

    /// Whether `at` is within a number, a word or blanks. A pattern that opens with a placeholder does not start there.
    static bool continues_a_run(std::string_view line, std::size_t at) noexcept {
        const char before = line[at - 1];
        const char here = char_at(line, at);
        return (is_digit(before) && is_digit(here)) || is_blank(before) || (is_letter(before) && is_letter(here));
    }

    void spend(std::size_t steps, attempt& state) const {
        if (steps > state.steps_left) reject("needs too many steps on this line; put text between its placeholders");
        state.steps_left -= steps;
    }

    /// Matches the placeholder `index` at `at`, and all that follows it.
    bool match_from(std::size_t index, std::size_t at, attempt& state) const {
        if (index == placeholders_.size()) return true;
        std::size_t start = skip_blanks(state.line, at);
        spend(start - at + 1, state);
        if (const auto token = leading_nonfinite(state.line.substr(start))) {
            const bool starts_a_word =
                literals_[index + 1].empty() && is_letter(char_at(state.line, start + token->size));
            return !starts_a_word && match_after(index, start, token->size, state);
        }
        if (char_at(state.line, start) == '+' && char_at(state.line, start + 1) != '-') ++start;
        const std::string_view rest = state.line.substr(start);
        const std::size_t plain = placeholders_[index].integer ? integer_size(rest) : decimal_size(rest);
        const std::size_t whole = whole_size(index, start, plain, state);
        if (whole > plain && match_after(index, start, whole, state)) return true;
        for (std::size_t size = plain; size != 0; --size) {
            spend(1, state);
            if (is_digit(rest[size - 1]) && match_after(index, start, size, state)) return true;
        }
        return false;
    }

    /// Whether no text of the pattern bounds the placeholder on one side. What it left there would go unchecked.
    [[nodiscard]] bool is_at_edge(std::size_t index) const noexcept {
        return (index == 0 && !anchored_ && literals_.front().empty()) ||
               (index + 1 == placeholders_.size() && literals_.back().empty());
    }

    /// How far the number at `start` goes beyond its `plain` start: all of "0,5" or "1,234", but one item of "1,2,3".
    std::size_t whole_size(std::size_t index, std::size_t start, std::size_t plain, attempt& state) const {
        const std::string_view rest = state.line.substr(start);
        const char next = char_at(rest, plain);
        if (plain != 0 && !is_letter(next) && next != '.' && mark_size(rest, plain) == 0)
            return plain;  // The usual case.
        const bool after_digits = start >= 1 && is_digit(state.line[start - 1]);
        const bool in_list = start >= 2 && is_digit(state.line[start - 2]) && mark_size(state.line, start - 1) != 0;
        const std::string_view run = rest.substr(0, after_digits || in_list ? 0 : digit_run_size(rest, state.comma));
        spend(run.size(), state);
        if (!is_at_edge(index)) {
            if (run.size() <= plain) return 0;
            if (!placeholders_[index].integer) return may_be_one_number(run) ? run.size() : 0;
            const std::optional<std::string> grouped = respelled(run, log_comma::thousands);
            return grouped && integer_size(*grouped) == run.size() ? run.size() : 0;
        }
        if (run == "0" && to_lower(char_at(rest, 1)) == 'x') return skip_word(rest, 0);
        const bool version = run.find_first_not_of("0123456789.") == std::string_view::npos;
        return run.size() > plain && (version || may_be_one_number(run)) ? run.size() : decimal_size(rest);
    }

    bool match_after(std::size_t index, std::size_t start, std::size_t size, attempt& state) const {
        const std::string& next = literals_[index + 1];
        if (!state.line.substr(start + size).starts_with(next)) return false;
        state.numbers.push_back(state.line.substr(start, size));
        if (match_from(index + 1, start + size + next.size(), state)) return true;
        state.numbers.pop_back();
        return false;
    }

    std::string source_;
    location origin_;
    std::vector<std::string> literals_;
    std::vector<placeholder> placeholders_;
    bool anchored_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
