/// Finds where a series moves to a new level.
///
///     assay::step_detector{}(std::vector{10.0, 10.1, 9.9, 10.0, 12.1, 11.9, 12.0, 12.0});  // {4}
///
/// Standard library only.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Given finite values, oldest first, it returns the index of each new level's first value, in rising order.
/// Several threads may call it at once.
template <class Detector>
concept change_point_detector = requires(const Detector detect, std::span<const double> values) {
    { detect(values) } -> std::same_as<std::vector<std::size_t>>;
};

/// The default detector. It ignores spikes, allows for correlated noise, needs no tuning to a series' scale, and takes
/// O(n log n) time. It sees a large step on its third value; in 200 values it finds one as small as the noise.
struct step_detector {
    [[nodiscard]] ASSAY_API std::vector<std::size_t> operator()(std::span<const double> values) const;
};

static_assert(change_point_detector<step_detector>);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/stats/detail/impl/change_points.hpp>
#endif
