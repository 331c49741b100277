/// What a source file holds, in any language: its statements, and its classes and functions.
#pragma once

#include <assay/core/error.hpp>
#include <assay/trace/scanning.hpp>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// In a comment, it takes its statement out of the accuracy.
inline constexpr std::string_view ignore_marker = "<IGNORE>";

/// Of blocks in a source file. Python allows 100, and C++ promises 256.
inline constexpr std::size_t deepest_nesting = 256;

inline void require_room_to_nest(std::size_t open_blocks, const std::string& file, std::size_t line) {
    if (open_blocks < deepest_nesting) return;
    throw error({file, line}, "blocks are nested more than " + std::to_string(deepest_nesting) + " deep");
}

/// Both ends belong to it.
struct line_span {
    std::size_t first = 0;
    std::size_t last = 0;
};

/// Of a compound statement, the header only.
struct statement {
    line_span lines{};
    bool marked = false;
    bool only_calls = false;  // Any operation that it leads to may be recorded on another line.
};

struct definition {
    std::string name{};
    bool is_class = false;
    line_span lines{};
    std::size_t parent = nowhere;
    std::vector<std::string> bases{};
    std::set<std::string> references{};  // The dotted names that it calls or passes on.
};

using import_table = std::map<std::string, std::string, std::less<>>;  // "nn" to "torch.nn"

/// Statements and definitions are in the order of their lines.
struct outline {
    std::vector<statement> statements{};
    std::vector<definition> definitions{};
    import_table imports{};
    std::vector<std::string> star_imports{};

    /// Statements are named by their first line, so those that share it are one.
    void add(const statement& next) {
        if (statements.empty() || statements.back().lines.first < next.lines.first) return statements.push_back(next);
        statements.back().lines.last = next.lines.last;
        statements.back().marked |= next.marked;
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
