/// The metric concept. All metrics of a comparison share one pass over the data.
///
///     struct sign_flips {
///         std::size_t count = 0;
///         void add(const assay::tensor_block<double>& next) {
///             for (std::size_t i = 0; i < next.size(); ++i) count += next.actual[i] * next.expected[i] < 0;
///         }
///         void merge(const sign_flips& later) { count += later.count; }
///     };
#pragma once

#include <assay/tensor/detail/measure/block_hints.hpp>
#include <assay/tensor/element.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace assay::inline ASSAY_ABI {
/// Consecutive elements of both tensors, non-finite ones included. `Work` is float, double or element.
template <class Work>
struct tensor_block {
    std::span<const Work> actual;
    std::span<const Work> expected;
    std::uint64_t offset = 0;  ///< The row-major position of the first.
    detail::block_hints hints{};

    [[nodiscard]] std::size_t size() const noexcept { return actual.size(); }
    [[nodiscard]] element_pair pair_at(std::size_t i) const noexcept {
        return {offset + i, element{actual[i]}, element{expected[i]}};
    }
};

/// A small value that takes blocks, and merges with a copy of itself that took the blocks after them.
///
/// It may also take tensor_block<float>, which spares a conversion, and tensor_block<element>, which is exact for
/// complex numbers and 64-bit integers. Without that, a complex block comes as two: the real parts, then the imaginary
/// ones.
template <class Metric>
concept tensor_metric =
    std::copyable<Metric> && requires(Metric metric, const Metric later, const tensor_block<double>& next) {
        metric.add(next);
        metric.merge(later);
    };

}  // namespace assay::inline ASSAY_ABI
