/// What one run of a benchmark gave, on its way into a history.
///
///     const std::vector<assay::measurement> tonight{{"bert", 121.3}, {"bert", 120.9}, {"resnet", 9.4}};
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/error.hpp>
#include <assay/core/report.hpp>

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

/// Several of one series are repeats.
struct measurement {
    std::string series{};
    double value = 0;
    std::string source{};  ///< The file it came from, if any.
    /// Only one that passed enters a history. `error` is for a source that could not be read, and `skip` without a
    /// series for a warning about one.
    assay::verdict verdict = assay::verdict::pass;
    std::string problem{};  ///< Why it did not pass.
};

/// From `NAME=NUMBER`. The name may itself hold `=`.
inline measurement parse_measurement(std::string_view text) {
    const std::size_t sign = text.rfind('=');
    const auto number = sign != std::string_view::npos ? detail::parse_real(text.substr(sign + 1)) : std::nullopt;
    if (sign == 0 || !number || !detail::is_finite(*number)) {
        throw error("expected NAME=NUMBER, found " + detail::in_quotes(text));
    }
    return {std::string(text.substr(0, sign)), *number};
}

}  // namespace assay::inline ASSAY_ABI
