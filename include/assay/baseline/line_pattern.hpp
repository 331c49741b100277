/// Literal text with placeholders for numbers, as in testcases.yml. Standard library only.
///
///     const assay::line_pattern loss("loss = {{float,tolerance=0.1%}} * {{integer}}");
///
/// It is sought anywhere in a line, unless it starts with `^`. A placeholder takes any blanks before its number, and
/// also takes NaN and infinity.
#pragma once

#include <assay/baseline/log_number.hpp>
#include <assay/core/error.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class line_pattern {
public:
    struct placeholder {
        bool integer = false;
        double absolute = 0;  ///< The tolerance; at most one of the two is not 0.
        double relative = 0;  ///< A share of the baseline's value.
    };

    /// Errors name `origin`, the place where the pattern was written.
    line_pattern(std::string source, location origin = {}) : source_(std::move(source)), origin_(std::move(origin)) {
        std::string_view rest = source_;
        anchored_ = rest.starts_with('^');
        if (anchored_) rest.remove_prefix(1);
        if (source_.empty()) reject("is empty");
        for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
            while (detail::baseline::char_at(rest, open + 2) == '{') ++open;
            const std::size_t close = rest.find("}}", open);
            if (close == std::string_view::npos) reject("has {{ without }}");
            literals_.emplace_back(rest.substr(0, open));
            placeholders_.push_back(parse_placeholder(rest.substr(open + 2, close - open - 2)));
            if (placeholders_.size() > most_placeholders) reject("has more than 1,000 placeholders");
            rest.remove_prefix(close + 2);
        }
        literals_.emplace_back(rest);
    }
    line_pattern(const char* source) : line_pattern(std::string(source)) {}

    [[nodiscard]] const std::string& source() const noexcept { return source_; }
    [[nodiscard]] const std::vector<placeholder>& placeholders() const noexcept { return placeholders_; }

    /// The text before each placeholder, then that after the last.
    [[nodiscard]] const std::vector<std::string>& literals() const noexcept { return literals_; }

    /// Finds the leftmost match, and appends its placeholders' texts to `numbers`. Throws if matching explodes.
    bool match(std::string_view line, std::vector<std::string_view>& numbers) const {
        constexpr std::size_t spare_steps = 100'000;
        attempt state{line, numbers, spare_steps + 16 * line.size()};
        const std::string& head = literals_.front();
        if (anchored_) return line.starts_with(head) && match_from(0, head.size(), state);
        for (std::size_t at = line.find(head); at != std::string_view::npos; at = line.find(head, at + 1)) {
            if (head.empty() && at != 0 && continues_a_run(line, at)) continue;
            if (match_from(0, at + head.size(), state)) return true;
        }
        return false;
    }

private:
    static constexpr std::size_t most_placeholders = 1000;

    struct attempt {
        std::string_view line;
        std::vector<std::string_view>& numbers;
        std::size_t steps_left;
    };

    [[noreturn]] void reject(const std::string& problem) const {
        throw error(origin_, "the pattern " + detail::in_quotes(source_) + " " + problem);
    }

    [[nodiscard]] placeholder parse_placeholder(std::string_view inside) const {
        constexpr std::string_view option = ",tolerance=";
        const std::string_view type = inside.substr(0, inside.find(','));
        std::string_view amount = inside.substr(type.size());
        if ((type != "integer" && type != "float") || !(amount.empty() || amount.starts_with(option))) {
            reject("has " + detail::in_quotes(inside) + " in braces; expected integer, float or float,tolerance=T");
        }
        if (!amount.empty()) amount.remove_prefix(option.size());
        const bool percent = amount.ends_with('%');
        if (percent) amount.remove_suffix(1);
        const std::optional<double> tolerance = amount.empty() ? 0.0 : detail::parse_real(amount);
        if (!tolerance || !detail::is_finite(*tolerance) || *tolerance < 0) {
            reject("has the tolerance " + detail::in_quotes(amount) + "; expected a number from 0 up");
        }
        if (type == "integer") return {.integer = true};
        return percent ? placeholder{.relative = *tolerance / 100} : placeholder{.absolute = *tolerance};
    }

    /// A placeholder that starts here would add nothing to one that failed a character earlier, or split a word.
    static bool continues_a_run(std::string_view line, std::size_t at) noexcept {
        const char before = line[at - 1];
        const char here = detail::baseline::char_at(line, at);
        return (detail::is_digit(before) && detail::is_digit(here)) || detail::is_blank(before) ||
               (detail::is_letter(before) && detail::is_letter(here));
    }

    void spend(std::size_t steps, attempt& state) const {
        if (steps > state.steps_left) reject("needs too many steps on this line; put text between its placeholders");
        state.steps_left -= steps;
    }

    /// Matches the placeholder `index` at `at`, and all that follows it.
    bool match_from(std::size_t index, std::size_t at, attempt& state) const {
        using namespace detail::baseline;
        if (index == placeholders_.size()) return true;
        const std::size_t start = skip_blanks(state.line, at);
        const std::string_view rest = state.line.substr(start);
        spend(start - at + 1, state);
        if (const auto token = leading_nonfinite(rest)) {
            const bool starts_a_word = literals_[index + 1].empty() && detail::is_letter(char_at(rest, token->size));
            return !starts_a_word && match_after(index, start, token->size, state);
        }
        for (std::size_t size = placeholders_[index].integer ? integer_size(rest) : decimal_size(rest); size != 0;
             --size) {
            spend(1, state);
            if (detail::is_digit(rest[size - 1]) && match_after(index, start, size, state)) return true;
        }
        return false;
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

}  // namespace assay::inline ASSAY_ABI
