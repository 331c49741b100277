/// Says which series of a history got worse, when, and by how much.
///
///     assay::judge_history(assay::read_history("times.csv"), assay::pretty_writer(std::cout), {.last = 90});
///
/// Each series is one row, with its values attached for sparklines and charts. Needs the headers of range-v3.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/stats/change_points.hpp>
#include <assay/trend/detail/history_judge.hpp>
#include <assay/trend/history.hpp>
#include <assay/trend/trend_options.hpp>

#include <functional>

namespace assay::inline ASSAY_ABI {

/// A series fails when its present level is worse than an earlier settled one by more than the threshold, be it through
/// one step, several or slow drift. Throws when there is no value to judge, or the options name what is not there.
template <change_point_detector Detector = step_detector>
summary judge_history(const history& runs, writer_ref writer, const trend_options& options = {},
                      const Detector& detector = {}) {
    return detail::trend::history_judge(runs, options).run(writer, std::cref(detector));
}

}  // namespace assay::inline ASSAY_ABI
