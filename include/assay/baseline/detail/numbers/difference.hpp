/// How a number in a fresh log is judged against the baseline's.
#pragma once

#include <assay/baseline/detail/numbers/written_number.hpp>

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

struct number_tolerance {
    double absolute = 0;
    double relative = 0;  ///< A share of the baseline's value.
};

struct line_pair {
    std::string_view expected{};
    std::string_view actual{};
};

/// One thing that differs between two lines. The views point into them.
struct difference {
    std::string_view expected{};
    std::string_view actual{};
    bool numeric = false;
    double expected_number = 0;
    double actual_number = 0;
    std::optional<double> distance{};  ///< Between finite numbers.
    double limit = 0;
    log_comma deciding_comma = log_comma::unknown;  ///< Set if it differs only where commas mean this.
    std::string_view pattern{};                     ///< The pattern that found it, if any.
    std::size_t expected_matches = 0;  ///< Both are 0 unless that pattern matches one line more often than the other.
    std::size_t actual_matches = 0;

    [[nodiscard]] bool is_nonfinite() const noexcept { return numeric && !distance; }
};

/// Nothing if |actual - expected| <= absolute + relative * |expected|, or if both are NaN or the same infinity.
inline std::optional<difference> compare_numbers(std::string_view expected, std::string_view actual,
                                                 number_tolerance allowed) {
    if (expected == actual) return std::nullopt;
    const std::optional<double> wanted = log_number(expected);
    const std::optional<double> found = log_number(actual);
    if (!wanted || !found || overflows(expected, *wanted) || overflows(actual, *found)) {
        return difference{expected, actual};
    }
    if (same_nonfinite(*wanted, *found)) return std::nullopt;
    if (!is_finite(*wanted) || !is_finite(*found)) return difference{expected, actual, true, *wanted, *found};
    const double distance = std::abs(*found - *wanted);
    const double limit = allowed.absolute + std::abs(*wanted * allowed.relative);
    // Doubles cannot tell long integers apart.
    const auto is_whole = [](std::string_view text) { return integer_size(text) == text.size(); };
    const bool exact = limit == 0 && is_whole(without_plus(expected)) && is_whole(without_plus(actual));
    if (exact ? same_integer(without_plus(expected), without_plus(actual)) : distance <= limit) return std::nullopt;
    return difference{expected, actual, true, *wanted, *found, distance, limit};
}

/// The two must agree in every reading that makes numbers of both. If none does, they are compared as text.
inline std::optional<difference> compare_written_numbers(std::string_view expected, std::string_view actual,
                                                         number_tolerance allowed, log_comma comma) {
    std::optional<difference> miss = compare_numbers(expected, actual, allowed);
    if (!miss || miss->numeric) return miss;
    bool some_agree = false;
    for (const log_comma reading : {log_comma::thousands, log_comma::decimal, log_comma::separator}) {
        const auto wanted = allows(comma, reading) ? plain_number(expected, reading) : std::nullopt;
        const auto found = plain_number(actual, reading);
        if (!wanted || !found) continue;
        const std::optional<difference> next = compare_numbers(*wanted, *found, allowed);
        some_agree = some_agree || !next;
        if (!next || miss->numeric) continue;
        miss = next;
        miss->expected = expected;
        miss->actual = actual;
        miss->deciding_comma = reading;
    }
    if (!some_agree) miss->deciding_comma = log_comma::unknown;
    return some_agree && !miss->numeric ? std::nullopt : miss;
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
