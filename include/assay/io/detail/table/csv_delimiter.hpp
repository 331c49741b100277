/// Tells from the start of a table whether tabs, semicolons or commas part its cells.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/io/text_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Counts `wanted` outside quoted cells. A quote within a cell, as in `5" disk`, opens none.
inline std::size_t take_line_counting(std::string_view& text, char wanted) {
    std::size_t count = 0;
    for (char before = ','; !text.empty() && text[0] != '\n';) {
        const char c = text[0];
        text.remove_prefix(1);
        if (c == '"' && contains(",;\t\"", {&before, 1})) {
            take_while(text, [](char inside) { return inside != '"'; });
            take(text, "\"");
        }
        count += c == wanted ? 1 : 0;
        if (c != ' ') before = c;
    }
    return count;
}

/// The longest run of lines that all have `candidate`. One that has as many as the line before counts double.
inline std::size_t score_delimiter(std::string_view sample, char candidate) {
    std::size_t best = 0;
    std::size_t run = 0;
    for (std::size_t previous = 0; !sample.empty(); take(sample, "\n")) {
        const bool blank = sample[0] == '\n';
        const std::size_t count = take_line_counting(sample, candidate);
        if (blank) continue;
        run = count == 0 ? 0 : run + (count == previous ? 2 : 1);
        best = (std::max)(best, run);
        previous = count;
    }
    return best;
}

/// Commas come last: on a tie they are more likely decimal commas than the others are stray text.
inline char guess_delimiter(std::string_view sample) {
    char best = ',';
    std::size_t best_score = 0;
    for (const char candidate : {'\t', ';', ','}) {
        const std::size_t score = score_delimiter(sample, candidate);
        if (score > best_score) best = candidate;
        best_score = (std::max)(best_score, score);
    }
    return best;
}

/// That of a `sep=` line, which it takes off the text; else the one that is `given`; else a guess.
inline char take_delimiter(text_reader& text, std::optional<char> given) {
    const std::string_view sample = text.peek(std::size_t{1} << 16);
    if (sample.starts_with(zip_signature)) {
        throw error({text.name()}, "this is a workbook or a zip archive; save the table as CSV");
    }
    if (sample.size() <= 5 || !equal_ignoring_case(sample.substr(0, 4), "sep=") || sample[5] != '\n') {
        return given ? *given : guess_delimiter(sample);
    }
    const std::string_view named = text.next_line()->substr(4);
    if (!named.empty() && contains(",;\t|:^~ ", named)) return named.front();
    throw error(text.where(), in_quotes(named) + " cannot part cells; save the table with commas, semicolons or tabs");
}

}  // namespace assay::inline ASSAY_ABI::detail
