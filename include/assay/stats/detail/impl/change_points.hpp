/// The bodies of stats/change_points.hpp.
#pragma once

#include <assay/core/error.hpp>
#include <assay/stats/change_points.hpp>
#include <assay/stats/detail/staircase.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API std::vector<std::size_t> step_detector::operator()(std::span<const double> values) const {
    for (const double each : values) {
        if (!detail::is_finite(each)) throw error("change points need finite values; leave out the gaps");
    }
    if (values.size() < 2 * detail::shortest_level) return {};
    std::vector<double> filtered = detail::without_outliers(values);
    const int exponent = detail::normalise(filtered);
    detail::staircase fit(filtered);
    // The required strength rises slowly, so that a step has moved into place before it must pass the full test.
    for (const double least_strength : {0.1, 0.25, 0.5, 0.75, 1.0, 1.0, 1.0}) {
        fit.settle_steps();
        fit.drop_steps_below(least_strength);
    }

    // The filter may have taken a value beside a step for a spike, so the originals decide the place.
    std::vector<std::size_t> edges = fit.edges();
    detail::move_steps(edges, [&](std::size_t from, std::size_t count) {
        const auto around = std::span(filtered).subspan(from, count);
        const auto [lowest, highest] = std::minmax_element(around.begin(), around.end());
        std::vector<double> bounded(count);
        for (std::size_t i = 0; i < count; ++i)
            bounded[i] = std::clamp(std::ldexp(values[from + i], -exponent), *lowest, *highest);
        return detail::likeliest_split(bounded);
    });
    return {edges.begin() + 1, edges.end() - 1};
}

}  // namespace assay::inline ASSAY_ABI
