/// How a profiled kernel fared: what its launch returned, and what verification found.
///
///     to_string(assay::disposition::not_run);  // "not_run"
#pragma once

#include <assay/core/version.hpp>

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
inline constexpr std::array<std::string_view, 8> disposition_names{
    "passed", "failed", "not_run", "incorrect", "not_verified", "invalid_problem", "not_supported", "invalid"};
inline constexpr std::array<std::string_view, 12> status_names{
    "success",       "misaligned_operand",  "invalid_problem",   "not_supported",
    "internal",      "invalid_data_type",   "invalid_layout",    "workspace_null",
    "arch_mismatch", "insufficient_driver", "memory_allocation", "invalid"};
}  // namespace detail::profile

constexpr std::string_view to_string(disposition found) noexcept {
    return detail::profile::disposition_names[static_cast<std::size_t>(found)];
}

constexpr std::string_view to_string(launch_status status) noexcept {
    return detail::profile::status_names[static_cast<std::size_t>(status)];
}

}  // namespace assay::inline ASSAY_ABI
