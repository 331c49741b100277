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

#include <assay/tensor/detail/measure/simd.hpp>
#include <assay/tensor/element.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace assay::inline ASSAY_ABI {
namespace detail {

/// Both sides of a block, and a widened copy of each, stay in the first-level cache.
inline constexpr std::size_t block_size = 1024;

/// Bytes that will be needed next, for a kernel to fetch while it computes.
struct upcoming_bytes {
    const std::byte* start = nullptr;
    std::size_t per_element = 0;
};

struct kernel_hints {
    instruction_set instructions = instruction_set::portable;
    bool complex = false;
    upcoming_bytes actual{};
    upcoming_bytes expected{};
};

}  // namespace detail

/// Consecutive elements of both tensors, non-finite ones included. `Work` is float, double or element.
template <class Work>
struct tensor_block {
    std::span<const Work> actual;
    std::span<const Work> expected;
    std::uint64_t offset = 0;  ///< The row-major position of the first.
    detail::kernel_hints hints{};

    [[nodiscard]] std::size_t size() const noexcept { return actual.size(); }
    [[nodiscard]] element_pair pair_at(std::size_t i) const noexcept {
        return {offset + i, detail::as_element(actual[i]), detail::as_element(expected[i])};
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

namespace detail {

template <class Work, tensor_metric Metric>
void feed(Metric& metric, const tensor_block<Work>& next) {
    if constexpr (requires { metric.add(next); }) {
        metric.add(next);
    } else {
        std::array<double, block_size> actual;
        std::array<double, block_size> expected;
        const auto add_part = [&](double element::*part) {
            for (std::size_t i = 0; i < next.size(); ++i) {
                actual[i] = as_element(next.actual[i]).*part;
                expected[i] = as_element(next.expected[i]).*part;
            }
            metric.add(tensor_block<double>{{actual.data(), next.size()}, {expected.data(), next.size()}, next.offset});
        };
        add_part(&element::real);
        if (next.hints.complex) add_part(&element::imag);
    }
}

struct no_metric {
    template <class Work>
    void add(const tensor_block<Work>&) noexcept {}
    void merge(const no_metric&) noexcept {}
};

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI
