/// What a source file holds, in any language: its statements, and its classes and functions.
#pragma once

#include <assay/trace/detail/limits.hpp>
#include <assay/trace/detail/scanning.hpp>
#include <assay/trace/detail/source/plain_moves.hpp>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// In a comment, it takes its statement out of the accuracy.
inline constexpr std::string_view ignore_marker = "<IGNORE>";

/// Both ends belong to it.
struct line_span {
    std::size_t first = 0;
    std::size_t last = 0;
};

/// Of a compound statement, the header only.
struct statement {
    line_span lines{};
    bool marked = false;
    std::vector<std::string> callees{};  // Set if it only calls, so that its operations may be recorded elsewhere.
    bool only_moves = false;             // See only_moves_values().
};

struct definition {
    std::string name{};
    bool is_class = false;
    line_span lines{};
    std::size_t parent = nowhere;
    std::vector<std::string> bases{};
    std::set<std::string> references{};  // The dotted names that it calls or passes on.
    bool has_callees = false;
    std::size_t qualified_size = 0;
};

using import_table = std::map<std::string, std::string, std::less<>>;  // "nn" to "torch.nn"

/// Statements and definitions are in the order of their lines.
struct outline {
    std::vector<statement> statements{};
    std::vector<definition> definitions{};
    import_table imports{};
    std::set<std::string> star_imports{};
    std::size_t name_bytes = 0;

    /// Statements are named by their first line, so those that share it are one.
    void add(statement next) {
        if (statements.empty() || statements.back().lines.first < next.lines.first) {
            return statements.push_back(std::move(next));
        }
        statement& joined = statements.back();
        joined.lines.last = next.lines.last;
        joined.marked |= next.marked;
        joined.only_moves &= next.only_moves;
        if (next.callees.empty()) joined.callees.clear();
        if (!joined.callees.empty())
            joined.callees.insert(joined.callees.end(), next.callees.begin(), next.callees.end());
    }

    /// Returns its index.
    std::size_t define(definition next, const std::string& file) {
        next.qualified_size =
            next.name.size() + (next.parent == nowhere ? 0 : definitions[next.parent].qualified_size + 1);
        require_short_name(next.qualified_size, file, next.lines.first);
        name_bytes += next.qualified_size;
        if (name_bytes > most_name_bytes) {
            throw error({file, next.lines.first}, "the whole names of its classes and functions pass the limit of " +
                                                      std::to_string(most_name_bytes >> 20) + " MiB");
        }
        definitions.push_back(std::move(next));
        return definitions.size() - 1;
    }

    /// "test_x.Net.construct"
    [[nodiscard]] std::string qualified_name(std::size_t index) const {
        std::string name = definitions[index].name;
        while ((index = definitions[index].parent) != nowhere) name.insert(0, definitions[index].name + ".");
        return name;
    }
};

/// `dotted` with its first name replaced by what was imported under it.
inline std::string expand_import(const import_table& imports, std::string_view dotted) {
    const auto found = imports.find(first_word(dotted));
    return found == imports.end() ? std::string(dotted)
                                  : found->second + std::string(dotted.substr(found->first.size()));
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
