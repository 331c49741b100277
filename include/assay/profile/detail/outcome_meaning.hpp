/// What each disposition and status means for a row's verdict, and how CUTLASS's console spells it.
#pragma once

#include <assay/core/report.hpp>
#include <assay/profile/outcome.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::profile {

struct outcome_meaning {
    std::string_view pretty;
    assay::verdict verdict;
};

inline constexpr std::array<outcome_meaning, 8> disposition_meanings{{
    {"Passed", verdict::pass},
    {"Failed", verdict::fail},
    {"Not run", verdict::skip},
    {"Incorrect", verdict::fail},
    {"Not verified", verdict::pass},
    {"Invalid problem", verdict::error},
    {"Not supported", verdict::skip},
    {"Invalid", verdict::error},
}};

// A kernel that declines a problem is skipped; one that should have run and did not is an error.
inline constexpr std::array<outcome_meaning, 12> status_meanings{{
    {"Success", verdict::pass},
    {"Error: misaligned operand", verdict::skip},
    {"Error: invalid problem", verdict::error},
    {"Error: not supported", verdict::skip},
    {"Error: internal", verdict::error},
    {"Error: invalid data type", verdict::skip},
    {"Error: invalid layout", verdict::skip},
    {"Error: workspace null", verdict::error},
    {"Error: arch mismatch", verdict::skip},
    {"Error: insufficient driver", verdict::error},
    {"Error: memory allocation", verdict::error},
    {"Invalid", verdict::error},
}};

constexpr const outcome_meaning& meaning_of(disposition found) noexcept {
    return disposition_meanings[static_cast<std::size_t>(found)];
}

constexpr const outcome_meaning& meaning_of(launch_status status) noexcept {
    return status_meanings[static_cast<std::size_t>(status)];
}

/// From either spelling. Any other text is invalid.
template <class Outcome>
constexpr Outcome parse_outcome(std::string_view text) noexcept {
    for (int i = 0; i < static_cast<int>(Outcome::invalid); ++i) {
        const auto each = static_cast<Outcome>(i);
        if (is_one_of_ignoring_case(text, {to_string(each), meaning_of(each).pretty})) return each;
    }
    return Outcome::invalid;
}

/// Sets a row's verdict, and its message to the cause.
inline void judge_outcome(row& judged, launch_status status, disposition found) {
    const outcome_meaning& verified = meaning_of(found);
    const outcome_meaning& launched = meaning_of(status);
    const bool never_launched = status == launch_status::invalid && verified.verdict == verdict::skip;
    const bool status_speaks = status != launch_status::success && !never_launched;
    judged.verdict = status_speaks && !is_failure(verified.verdict) ? launched.verdict : verified.verdict;
    judged.message = verified.verdict == verdict::pass ? std::string_view() : to_string(found);
    if (status_speaks)
        judged.message.append(judged.message.empty() ? "status " : ", status ").append(to_string(status));
}

}  // namespace assay::inline ASSAY_ABI::detail::profile
