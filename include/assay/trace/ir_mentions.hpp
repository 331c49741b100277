/// The source lines that an IR dump names.
///
///     assay::ir_mentions found;
///     found.add("/src/net.py", 21, "y = x + 1");
///     found.files.at("/src/net.py").contains(21);  // true
#pragma once

#include <assay/trace/detail/limits.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

struct ir_mention {
    std::string text{};     ///< The line as the dump quotes it; empty if it does not.
    bool inferred = false;  ///< Known from a comment only: it counts as traced, but is not listed as a location.

    friend bool operator==(const ir_mention&, const ir_mention&) = default;
};

struct ir_mentions {
    using by_line = std::map<std::size_t, ir_mention>;

    std::map<std::string, by_line, std::less<>> files{};  ///< By the path as recorded.
    bool shows_callers = true;                            ///< False when locations give the innermost frame only.
    bool cut_short = false;                               ///< The dump ends inside a graph, so mentions may be missing.
    bool optimized = false;  ///< An optimizer has run, so a statement may have run and left no location.

    /// Notes the line on which a location starts. Line 0 means "no line", and is dropped.
    /// Throws for a path or a line number beyond the limits.
    void add(std::string_view file, std::size_t line, std::string_view text = {}) {
        if (line == 0 || file.empty()) return;
        detail::trace::require_plausible_place(file, line);
        auto lines = files.find(file);
        if (lines == files.end()) lines = files.emplace(file, by_line()).first;
        ir_mention& known = lines->second[line];
        if (known.text.empty()) known.text = text;
    }
};

}  // namespace assay::inline ASSAY_ABI
