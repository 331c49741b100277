/// How a profiled kernel fared: what its launch returned, and what verification found.
///
///     to_string(assay::disposition::not_run);  // "not_run"
#pragma once

#include <assay/results/detail/cutlass/outcomes.hpp>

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

constexpr std::string_view to_string(disposition found) noexcept {
    return detail::results::dispositions[static_cast<std::size_t>(found)].name;
}

constexpr std::string_view to_string(launch_status status) noexcept {
    return detail::results::statuses[static_cast<std::size_t>(status)].name;
}

}  // namespace assay::inline ASSAY_ABI
