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

/// The elements of a block that are out of a tolerance.
struct offences {
    bool is_sure = false;
    std::size_t count = 0;
    double most_excess = 0;  ///< No element's is larger.
};

/// The values of a floating type, and how many of them apart two elements may be.
struct ulp_grid {
    int digits = 0;
    double least_normal = 0;
    std::uint64_t ulps = 0;
};

/// The pass gives one array for both sides of a block whose bytes are equal.
template <class Work>
bool has_same_sides(const tensor_block<Work>& next) noexcept {
    return next.actual.data() == next.expected.data();
}

struct sketch_lanes;
struct value_range;

template <class Real>
struct typed_kernels {
    using block = tensor_block<Real>;

    kernel_totals (*totals)(const block&) noexcept = nullptr;
    std::size_t (*search_error)(const block&, std::size_t first, Real least) noexcept = nullptr;
    square_sums (*squares)(const block&, std::size_t count) noexcept = nullptr;
    offences (*out_of_tolerance)(const block&, double rtol, double atol) noexcept = nullptr;
    offences (*too_many_ulps)(const block&, const ulp_grid&) noexcept = nullptr;
};

/// A kernel takes whole groups of ordinary values. Its caller sees from the results when they were not ordinary, and
/// then takes a careful path, as it does for the elements after the last group and for a kernel that is null.
struct kernel_set {
    using widener = void (*)(const std::byte* bytes, std::size_t count, float* widened) noexcept;

    std::string_view name;  ///< The report's `vector_path`.
    std::size_t group = 1;  ///< A power of two: the floats in one vector.
    typed_kernels<float> for_floats{};
    typed_kernels<double> for_doubles{};
    misfit (*misfit_to_line)(const tensor_block<double>&, straight_line) noexcept = nullptr;
    bool (*add_to_sketch)(const tensor_block<float>&, sketch_lanes&, value_range&) noexcept = nullptr;
    widener widen_f16 = nullptr;
    widener widen_bf16 = nullptr;

    [[nodiscard]] const typed_kernels<float>& of(const tensor_block<float>&) const noexcept { return for_floats; }
    [[nodiscard]] const typed_kernels<double>& of(const tensor_block<double>&) const noexcept { return for_doubles; }

    [[nodiscard]] std::size_t in_whole_groups(std::size_t count) const noexcept { return count & ~(group - 1); }
};

}  // namespace assay::inline ASSAY_ABI::detail
