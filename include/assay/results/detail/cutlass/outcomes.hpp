/// CUTLASS's dispositions and launch statuses: their spellings, and what each means for a row's verdict.
#pragma once

#include <assay/core/report.hpp>

#include <array>
#include <span>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::results {

struct outcome {
    std::string_view name;    ///< In CSV.
    std::string_view pretty;  ///< On the console.
    assay::verdict verdict;
};

/// In the order of assay::disposition.
inline constexpr std::array<outcome, 8> dispositions{{
    {"passed", "Passed", verdict::pass},
    {"failed", "Failed", verdict::fail},
    {"not_run", "Not run", verdict::skip},
    {"incorrect", "Incorrect", verdict::fail},
    {"not_verified", "Not verified", verdict::pass},
    {"invalid_problem", "Invalid problem", verdict::error},
    {"not_supported", "Not supported", verdict::skip},
    {"invalid", "Invalid", verdict::error},
}};

/// In the order of assay::launch_status. A kernel that declines a problem is skipped; one that should have run and
/// did not is an error.
inline constexpr std::array<outcome, 12> statuses{{
    {"success", "Success", verdict::pass},
    {"misaligned_operand", "Error: misaligned operand", verdict::skip},
    {"invalid_problem", "Error: invalid problem", verdict::error},
    {"not_supported", "Error: not supported", verdict::skip},
    {"internal", "Error: internal", verdict::error},
    {"invalid_data_type", "Error: invalid data type", verdict::skip},
    {"invalid_layout", "Error: invalid layout", verdict::skip},
    {"workspace_null", "Error: workspace null", verdict::error},
    {"arch_mismatch", "Error: arch mismatch", verdict::skip},
    {"insufficient_driver", "Error: insufficient driver", verdict::error},
    {"memory_allocation", "Error: memory allocation", verdict::error},
    {"invalid", "Invalid", verdict::error},
}};

/// By either spelling. Any other text is "invalid".
constexpr const outcome& find_outcome(std::span<const outcome> known, std::string_view text) noexcept {
    for (const outcome& each : known) {
        if (is_one_of_ignoring_case(text, {each.name, each.pretty})) return each;
    }
    return known.back();
}

/// Sets a row's verdict, and its message to the cause.
inline void judge_outcome(row& judged, const outcome& launched, const outcome& verified) {
    const bool never_launched = launched.name == "invalid" && verified.verdict == verdict::skip;
    const bool launch_failed = launched.verdict != verdict::pass && !never_launched;
    judged.verdict = launch_failed && !is_failure(verified.verdict) ? launched.verdict : verified.verdict;
    judged.message = verified.verdict == verdict::pass ? std::string_view() : verified.name;
    if (launch_failed) judged.message.append(judged.message.empty() ? "status " : ", status ").append(launched.name);
}

}  // namespace assay::inline ASSAY_ABI::detail::results
