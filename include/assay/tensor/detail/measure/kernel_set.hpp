/// What the vector kernels of one instruction set compute.
#pragma once

#include <assay/tensor/metric.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

struct kernel_sums {
    double actual = 0, expected = 0, actual_squares = 0, expected_squares = 0, products = 0, error_squares = 0;
};

struct kernel_totals {
    kernel_sums sums{};
    double actual_max = 0, actual_min = 0, expected_max = 0, expected_min = 0, max_relative = 0, max_error = 0;
    std::size_t beyond_1e_3 = 0, beyond_5e_3 = 0, expected_zeros = 0;
    std::size_t lanes = 0;          ///< Lane i has seen the elements at i, i + lanes, ...
    std::uint64_t worst_lanes = 0;  ///< A bit for each lane that reached `max_error`.
};

struct square_sums {
    double error = 0;
    double expected = 0;
    double worst = 0;  ///< The largest square of an error. Infinite if a value that is not finite was left out.
};

/// actual = factor · expected + offset
struct straight_line {
    double factor = 1;
    double offset = 0;
    double unit = 1;  ///< Values are multiplied by it first.
};

/// How far values are from a straight line, in the line's unit.
struct misfit {
    double squares = 0;
    double guess_squares = 0;
    double worst = 0;
};

/// A kernel takes whole groups of ordinary values. Its caller sees from the results when they were not ordinary, and
/// then takes a careful path, as it does for the elements after the last group and for a kernel that is null.
struct kernel_set {
    using widener = void (*)(const std::byte* bytes, std::size_t count, float* widened) noexcept;

    std::string_view name;  ///< The report's `vector_path`.
    std::size_t group = 1;
    kernel_totals (*float_totals)(const tensor_block<float>&) noexcept = nullptr;
    kernel_totals (*double_totals)(const tensor_block<double>&) noexcept = nullptr;
    square_sums (*float_squares)(const tensor_block<float>&) noexcept = nullptr;
    square_sums (*double_squares)(const tensor_block<double>&) noexcept = nullptr;
    misfit (*misfit_to_line)(const tensor_block<double>&, straight_line) noexcept = nullptr;
    widener widen_f16 = nullptr;
    widener widen_bf16 = nullptr;

    [[nodiscard]] std::size_t in_whole_groups(std::size_t count) const noexcept { return count - count % group; }
};

}  // namespace assay::inline ASSAY_ABI::detail
