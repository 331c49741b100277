/// Says which series of a history got worse, when, and by how much.
///
///     assay::judge_history(assay::read_history("times.csv"), assay::pretty_writer(std::cout), {.last = 90});
///
/// Each series is one row, with its values attached for sparklines and charts. Needs the headers of range-v3.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>
#include <assay/stats/change_points.hpp>
#include <assay/trend/history.hpp>
#include <assay/trend/trend_options.hpp>

namespace assay::inline ASSAY_ABI {

namespace detail::trend {
using detector_ref = function_ref<std::vector<std::size_t>(std::span<const double>)>;

/// The options may also name `other_series`, to no effect. The levels of a user's own detector are taken at their word.
ASSAY_API summary judge_series(const history& runs, writer_ref writer, const trend_options& options,
                               detector_ref detect, std::span<const std::string> other_series = {},
                               bool own_detector = false);
}  // namespace detail::trend

/// A series fails when its present level is worse than an earlier settled one by more than the threshold, be it through
/// one step, several or slow drift. Throws when there is no value to judge, or the options name what is not there.
template <change_point_detector Detector = step_detector>
summary judge_history(const history& runs, writer_ref writer, const trend_options& options = {},
                      const Detector& detector = {}) {
    return detail::trend::judge_series(
        runs, writer, options, [&](std::span<const double> values) { return detector(values); }, {},
        !std::same_as<Detector, step_detector>);
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/judge.hpp>
#endif
