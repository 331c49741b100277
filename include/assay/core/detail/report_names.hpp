/// The names that stored reports use, for writers and readers alike.
#pragma once

#include <assay/core/version.hpp>

#include <array>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

// Each enumeration's names in reports, in the order of its values.
inline constexpr std::array<std::string_view, 4> verdict_names{"pass", "fail", "skip", "error"};
inline constexpr std::array<std::string_view, 7> column_type_names{"boolean",  "integer", "real", "text",
                                                                   "integers", "reals",   "texts"};
inline constexpr std::array<std::string_view, 4> column_role_names{"detail", "headline", "key", "duration"};
inline constexpr std::array<std::string_view, 7> column_hint_names{"none",  "error", "noise", "position",
                                                                   "panel", "path",  "source"};
inline constexpr std::array<std::string_view, 4> line_mark_names{"none", "good", "bad", "muted"};

/// The "schema" of JSON reports. It rises only when an older reader would misread a newer report.
inline constexpr int report_schema = 1;

/// A user's name for a column, with "input." before it if it is one of the four that every row has.
inline std::string input_column_name(std::string_view name) {
    const bool taken = name == "name" || name == "verdict" || name == "message" || name == "attachments";
    return (taken ? "input." : "") + std::string(name);
}

}  // namespace assay::inline ASSAY_ABI::detail
