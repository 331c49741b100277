/// Cuts a line into words, numbers and timings, and compares two lines by them. Blanks only separate.
#pragma once

#include <assay/baseline/detail/lines/timing_text.hpp>
#include <assay/baseline/detail/numbers/difference.hpp>

#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

enum class token_kind { end, text, number, timing };

struct line_token {
    token_kind kind = token_kind::end;
    std::string_view text{};
};

/// Whether the `number` characters that start `text` are only the start of a hash, such as "1234567a".
inline bool starts_with_hash(std::string_view text, std::size_t number) noexcept {
    constexpr std::size_t shortest_hash = 7;
    const std::size_t digits =
        skip_while(text, 0, [](char c) { return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f'); });
    // "1048576B" is a size.
    return digits > number && digits >= shortest_hash && !is_word_character(char_at(text, digits)) &&
           text.substr(number, digits - number) != "B";
}

class line_tokens {
public:
    line_tokens(std::string_view line, bool find_timings) noexcept
        : line_(line), find_timings_(find_timings), timers_(find_timings ? start_of_timers(line) : 0) {}

    /// Timings in a row count as one, so that "59s" and "1min 2s" are alike.
    line_token next() noexcept {
        line_token found = read();
        while (found.kind == token_kind::timing && after_timing_) found = read();
        after_timing_ = found.kind == token_kind::timing;
        return found;
    }

private:
    line_token take(token_kind kind, std::size_t size) noexcept {
        if (kind != token_kind::text || is_digit(line_[at_])) {
            lead_ = at_ + size;
            lead_follows_number_ = kind == token_kind::number;
        }
        return {kind, line_.substr(std::exchange(at_, at_ + size), size)};
    }

    line_token read() noexcept {
        at_ = skip_blanks(line_, at_);
        const std::string_view rest = line_.substr(at_);
        if (rest.empty()) return take(token_kind::end, 0);
        if (const std::size_t size = find_timings_ ? timing_size(rest) : 0) return take(token_kind::timing, size);
        if (const std::size_t size = number_size(rest)) {
            // A version or an address has no tolerance.
            const bool dotted = char_at(rest, size) == '.' && is_digit(char_at(rest, size + 1));
            if (!dotted) return take(token_kind::number, size);
            return take(token_kind::text, skip_while(rest, size, [](char c) { return is_digit(c) || c == '.'; }));
        }
        const auto in_word = [](char c) { return is_word_character(c) || static_cast<unsigned char>(c) >= 0x80; };
        return take(token_kind::text, in_word(rest.front()) ? skip_while(rest, 0, in_word) : 1);
    }

    [[nodiscard]] std::size_t timing_size(std::string_view rest) const noexcept {
        if (const std::size_t size = timestamp_size(rest)) return size;
        // nanoGPT's first rate is -100%.
        if (!is_digit(char_at(rest, rest.starts_with('-') ? 1 : 0))) return 0;
        const std::string_view lead = line_.substr(lead_, at_ - lead_);
        const bool announced = at_ > timers_ || announces_a_timing(lead, lead_follows_number_) ||
                               (announces_a_fairseq_timing(lead) && is_fairseq_line(line_));
        return announced ? timing_value_size(rest) : is_digit(rest.front()) ? measurement_size(rest) : 0;
    }

    [[nodiscard]] std::size_t number_size(std::string_view rest) const noexcept {
        // In "1-10" and "layer.3" the mark is no part of the number.
        if (at_ != 0 && is_word_character(line_[at_ - 1]) && !is_digit(rest.front())) return 0;
        const std::size_t size = signed_number_size(rest);
        return size != 0 && starts_with_hash(rest, size) ? 0 : size;
    }

    std::string_view line_;
    bool find_timings_;
    std::size_t timers_;
    std::size_t at_ = 0;
    std::size_t lead_ = 0;  // Where the text since the last number or timing starts.
    bool lead_follows_number_ = false;
    bool after_timing_ = false;
};

/// Lists the first few numbers that miss their limit. Other text ends the list: later tokens no longer pair up.
inline std::vector<difference> compare_tokens(line_tokens expected, line_tokens actual, number_tolerance allowed) {
    constexpr std::size_t most_differences = 8;
    std::vector<difference> differences;
    while (differences.size() < most_differences) {
        const line_token wanted = expected.next();
        const line_token found = actual.next();
        if (wanted.kind != found.kind || (wanted.kind == token_kind::text && wanted.text != found.text)) {
            differences.push_back({wanted.text, found.text});
            break;
        }
        if (wanted.kind == token_kind::end) break;
        if (wanted.kind != token_kind::number) continue;
        if (const auto miss = compare_numbers(wanted.text, found.text, allowed)) differences.push_back(*miss);
    }
    return differences;
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
