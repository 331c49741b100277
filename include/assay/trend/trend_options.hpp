/// Which rows of a history are judged, and by what standard.
///
///     const assay::trend_options options{.threshold = 0.03, .higher_is_better = {"tokens"}, .last = 90};
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>
#include <assay/core/progress.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// An intended change: what a series did before the row with this label is no reference any more.
struct accepted_change {
    std::string series{};
    std::string label{};
};

/// From `SERIES@LABEL`. The name may itself hold `@`.
inline accepted_change parse_accepted_change(std::string_view text) {
    const std::size_t sign = text.rfind('@');
    if (sign == 0 || sign == std::string_view::npos || sign + 1 == text.size()) {
        throw error("--accept: expected SERIES@DATE, found " + detail::in_quotes(text));
    }
    return {std::string(text.substr(0, sign)), std::string(text.substr(sign + 1))};
}

struct trend_options {
    double threshold = 0.05;  ///< How much worse than an earlier settled level a series may be, as a share of it.
    std::vector<std::string> higher_is_better{};  ///< Names of series. So it is in those named like a rate.
    std::vector<accepted_change> accepted{};
    bool fail_on_suspect = false;  ///< Otherwise a suspect series is skipped, with a warning.
    std::string since{};           ///< The label or date of the first row to look at. Empty: the oldest.
    std::string until{};           ///< Likewise of the last.
    std::size_t last = 0;          ///< Of those, only so many of the newest. 0: all.
    std::string unit{};            ///< Of the values, for charts.
    std::size_t threads = 0;
    progress_callback progress{};
    std::vector<std::string> lower_is_better{};  ///< Series that are only named like a rate.
};

}  // namespace assay::inline ASSAY_ABI
