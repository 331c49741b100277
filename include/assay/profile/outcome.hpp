/// How a profiled kernel fared: what its launch returned, what verification found, and the verdict that follows.
///
///     to_string(assay::disposition::not_run);  // "not_run"
#pragma once

#include <assay/core/report.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace assay::inline ASSAY_ABI {

enum class disposition {
    passed,
    failed,  ///< The kernel gave an error.
    not_run,
    incorrect,  ///< The kernel gave a wrong answer.
    not_verified,
    invalid_problem,
    not_supported,
    invalid,
};

enum class launch_status {
    success,
    misaligned_operand,
    invalid_problem,
    not_supported,
    internal,
    invalid_data_type,
    invalid_layout,
    workspace_null,
    arch_mismatch,
    insufficient_driver,
    memory_allocation,
    invalid,
};

namespace detail::profile {

struct outcome_name {
    std::string_view plain;
    std::string_view pretty;
    assay::verdict verdict;
};

inline constexpr std::array<outcome_name, 8> disposition_names{{
    {"passed", "Passed", verdict::pass},
    {"failed", "Failed", verdict::fail},
    {"not_run", "Not run", verdict::skip},
    {"incorrect", "Incorrect", verdict::fail},
    {"not_verified", "Not verified", verdict::pass},
    {"invalid_problem", "Invalid problem", verdict::error},
    {"not_supported", "Not supported", verdict::skip},
    {"invalid", "Invalid", verdict::error},
}};

// A kernel that declines a problem is skipped; one that should have run and did not is an error.
inline constexpr std::array<outcome_name, 12> status_names{{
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

constexpr const outcome_name& name_of(disposition found) noexcept {
    return disposition_names[static_cast<std::size_t>(found)];
}

constexpr const outcome_name& name_of(launch_status status) noexcept {
    return status_names[static_cast<std::size_t>(status)];
}

/// The position of either spelling; of the last name, "invalid", for any other text.
template <std::size_t Count>
constexpr std::size_t find_outcome(const std::array<outcome_name, Count>& names, std::string_view text) noexcept {
    for (std::size_t i = 0; i < Count; ++i) {
        if (equal_ignoring_case(text, names[i].plain) || equal_ignoring_case(text, names[i].pretty)) return i;
    }
    return Count - 1;
}

constexpr disposition parse_disposition(std::string_view text) noexcept {
    return static_cast<disposition>(find_outcome(disposition_names, text));
}

constexpr launch_status parse_status(std::string_view text) noexcept {
    return static_cast<launch_status>(find_outcome(status_names, text));
}

/// Sets a row's verdict, and its message to the cause.
inline void judge_outcome(row& judged, launch_status status, disposition found) {
    const outcome_name& verified = name_of(found);
    const outcome_name& launched = name_of(status);
    const bool never_launched = status == launch_status::invalid && verified.verdict == verdict::skip;
    const bool status_speaks = status != launch_status::success && !never_launched;
    judged.verdict = status_speaks && !is_failure(verified.verdict) ? launched.verdict : verified.verdict;
    judged.message = verified.verdict == verdict::pass ? std::string_view() : verified.plain;
    if (status_speaks) judged.message.append(judged.message.empty() ? "status " : ", status ").append(launched.plain);
}

}  // namespace detail::profile

constexpr std::string_view to_string(disposition found) noexcept { return detail::profile::name_of(found).plain; }
constexpr std::string_view to_string(launch_status status) noexcept { return detail::profile::name_of(status).plain; }

}  // namespace assay::inline ASSAY_ABI
