/// Finds the elements that are out of a tolerance, or too many units in the last place apart.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/tensor/dtype.hpp>
#include <assay/tensor/metric.hpp>

#include <cstdint>
#include <optional>

namespace assay::inline ASSAY_ABI::detail {

/// Counts the finite pairs that offend, and keeps the first of the worst.
struct offender_metric {
    double rtol = 0;
    double atol = 0;
    std::optional<dtype> ulps_of{};  ///< If set, the test is that of `ulps` instead.
    double ulps = 0;

    std::uint64_t count = 0;
    double worst_excess = 0;
    element_pair worst{};

    ASSAY_API void add(const tensor_block<float>& next) noexcept;
    ASSAY_API void add(const tensor_block<double>& next) noexcept;
    ASSAY_API void add(const tensor_block<element>& next) noexcept;

    void merge(const offender_metric& later) noexcept {
        count += later.count;
        if (later.worst_excess <= worst_excess) return;
        worst_excess = later.worst_excess;
        worst = later.worst;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/offenders.hpp>
#endif
