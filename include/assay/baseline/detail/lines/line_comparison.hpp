/// Compares two whole lines, in every way that the commas between their digits could be meant.
#pragma once

#include <assay/baseline/detail/lines/line_tokens.hpp>
#include <assay/baseline/detail/numbers/written_number.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// Calls `visit` with each run of digits that is no plain number.
template <class Visit>
void for_each_marked_run(std::string_view line, log_comma comma, Visit visit) {
    for (std::size_t at = 0; (at = skip_while(line, at, [](char c) { return !is_digit(c); })) < line.size();) {
        const std::string_view run = line.substr(at, digit_run_size(line.substr(at), comma));
        const bool ends_a_clock = at >= 4 && line[at - 1] == ':' && line[at - 4] == ':';  // 10:20:30,456
        if (!ends_a_clock && decimal_size(run) != run.size()) visit(run);
        at += run.size();
    }
}

/// Whether the line has a number that this reading of commas makes plain, or with `unknown`, any reading.
inline bool needs_respelling(std::string_view line, log_comma reading) {
    bool found = false;
    for_each_marked_run(line, reading, [&](std::string_view run) {
        found = found || (reading == log_comma::unknown ? may_be_one_number(run) : respelled(run, reading).has_value());
    });
    return found;
}

inline bool needs_respelling(line_pair lines, log_comma reading) {
    return needs_respelling(lines.expected, reading) || needs_respelling(lines.actual, reading);
}

/// A copy with its numbers in plain spelling, each as long as before, so that positions stay the same.
inline std::string with_plain_numbers(std::string_view line, log_comma comma) {
    std::string copy(line);
    for_each_marked_run(line, comma, [&](std::string_view run) {
        if (const auto plain = respelled(run, comma)) copy.replace(offset_in(line, run), run.size(), *plain);
    });
    return copy;
}

/// Points differences that were found in copies of two lines to the same places in the lines themselves.
inline void relocate(std::vector<difference>& differences, line_pair copies, line_pair lines) {
    for (difference& each : differences) {
        each.expected = lines.expected.substr(offset_in(copies.expected, each.expected), each.expected.size());
        each.actual = lines.actual.substr(offset_in(copies.actual, each.actual), each.actual.size());
    }
}

/// Whether only numbers differ, if anything does.
inline bool have_same_words(const std::vector<difference>& differences) noexcept {
    return differences.empty() || differences.back().numeric;
}

struct line_comparison {
    number_tolerance allowed{};
    log_comma comma = log_comma::unknown;
    bool mask_timings = true;

    [[nodiscard]] std::vector<difference> operator()(line_pair lines) const {
        if (lines.expected == lines.actual) return {};
        if (!needs_respelling(lines, comma)) return as_written(lines);
        return comma == log_comma::unknown ? in_every_reading(lines) : in_reading(lines, comma);
    }

private:
    [[nodiscard]] std::vector<difference> as_written(line_pair lines) const {
        return compare_tokens({lines.expected, mask_timings}, {lines.actual, mask_timings}, allowed);
    }

    [[nodiscard]] std::vector<difference> in_reading(line_pair lines, log_comma reading) const {
        const std::string expected = with_plain_numbers(lines.expected, reading);
        const std::string actual = with_plain_numbers(lines.actual, reading);
        std::vector<difference> found = as_written({expected, actual});
        relocate(found, {expected, actual}, lines);
        return found;
    }

    /// Tries each meaning of a comma. The numbers must agree under every meaning that gives both lines the same words.
    [[nodiscard]] std::vector<difference> in_every_reading(line_pair lines) const {
        std::vector<difference> miss;
        std::vector<difference> other_words;
        bool some_agree = false;
        for (const log_comma reading : {log_comma::thousands, log_comma::decimal, log_comma::separator}) {
            if (reading != log_comma::separator && !needs_respelling(lines, reading)) continue;
            std::vector<difference> found = in_reading(lines, reading);
            if (found.empty()) {
                some_agree = true;
            } else if (!have_same_words(found)) {
                if (other_words.empty() || found.size() < other_words.size()) other_words = std::move(found);
            } else if (miss.empty()) {
                miss = std::move(found);
                miss.front().deciding_comma = reading;
            }
        }
        if (miss.empty()) return some_agree ? miss : other_words;
        if (!some_agree) miss.front().deciding_comma = log_comma::unknown;
        return miss;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
