#include "words.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace cli {
namespace {

/// Lower case, without the dashes of a flag, and with "-" for "_".
std::string plain_spelling(std::string_view word) {
    std::string plain;
    for (const char letter : word.substr(std::min(word.find_first_not_of('-'), word.size())))
        plain += letter == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return plain;
}

/// How many letters must be added, dropped, changed, or swapped with a neighbour.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> two_above(to.size() + 1);
    std::vector<std::size_t> above(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= from.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words) text.append(text.empty() ? "" : separator).append(word);
    return text;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
    const std::string given = plain_spelling(typed);
    std::size_t least = given.size() / 3;
    std::vector<std::string> nearest;
    for (const std::string& word : known) {
        const std::string plain = plain_spelling(word);
        const bool is_shortened = given.size() >= 3 && plain != given && plain.starts_with(given);
        const std::size_t distance = is_shortened ? 1 : edit_distance(given, plain);
        if (distance > least) continue;
        if (distance < least) nearest.clear();
        least = distance;
        nearest.push_back(word);
    }
    return nearest.empty() ? "" : "did you mean " + joined(nearest, " or ") + "?";
}

}  // namespace cli
