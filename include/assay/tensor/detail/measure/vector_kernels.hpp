/// The bodies of the vector kernels, for vectors of any width. kernel_table.hpp compiles them for each instruction set.
#pragma once

#include <assay/tensor/detail/measure/kernel_set.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace assay::inline ASSAY_ABI::detail {

// The kernels use the vector extensions of GCC and Clang, and rely on how NaN compares, which -ffast-math gives up.
#if defined(__GNUC__) && !__FINITE_MATH_ONLY__
#define ASSAY_DETAIL_VECTORS 1

template <class Real, std::size_t Bytes>
struct vectors {
    using integer = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
    using real [[gnu::vector_size(Bytes)]] = Real;
    using mask [[gnu::vector_size(Bytes)]] = integer;
};

// Vectors go by reference throughout: by value, their calling convention would depend on the instruction set.

template <class Doubles, class Real>
[[gnu::always_inline]] inline void load_as_doubles(Doubles& loaded, const Real* values) noexcept {
    if constexpr (sizeof(Doubles) == 64) {
        loaded = Doubles{values[0], values[1], values[2], values[3], values[4], values[5], values[6], values[7]};
    } else if constexpr (sizeof(Doubles) == 32) {
        loaded = Doubles{values[0], values[1], values[2], values[3]};
    } else {
        loaded = Doubles{values[0], values[1]};
    }
}

template <class Vector>
[[gnu::always_inline]] inline auto sum_of_lanes(const Vector& lanes) noexcept {
    auto sum = lanes[0];
    for (std::size_t i = 1; i < sizeof lanes / sizeof sum; ++i) sum += lanes[i];
    return sum;
}

template <class Vector>
[[gnu::always_inline]] inline auto largest_lane(const Vector& lanes) noexcept {
    auto largest = lanes[0];
    for (std::size_t i = 1; i < sizeof lanes / sizeof largest; ++i) largest = lanes[i] > largest ? lanes[i] : largest;
    return largest;
}

/// Sums in double, whatever the input. Two sets of accumulators hide the latency of an addition.
template <std::size_t Bytes, class Real>
[[gnu::always_inline]] inline void sum_block(const Real* actual, const Real* expected, std::size_t count,
                                             upcoming_bytes upcoming, kernel_sums& sums) noexcept {
    using doubles = typename vectors<double, Bytes>::real;
    constexpr std::size_t lanes = Bytes / sizeof(double);
    struct accumulators {
        doubles actual, expected, actual_squares, expected_squares, products, error_squares;

        [[gnu::always_inline]] void add(const Real* actual_values, const Real* expected_values) noexcept {
            doubles a;
            doubles e;
            load_as_doubles(a, actual_values);
            load_as_doubles(e, expected_values);
            actual += a;
            expected += e;
            actual_squares += a * a;
            expected_squares += e * e;
            products += a * e;
            a -= e;
            error_squares += a * a;
        }
    } even{}, odd{};
    for (std::size_t i = 0; i < count; i += 2 * lanes) {
        __builtin_prefetch(upcoming.start + i * upcoming.per_element);
        even.add(actual + i, expected + i);
        odd.add(actual + i + lanes, expected + i + lanes);
    }
    sums = {sum_of_lanes(even.actual + odd.actual),
            sum_of_lanes(even.expected + odd.expected),
            sum_of_lanes(even.actual_squares + odd.actual_squares),
            sum_of_lanes(even.expected_squares + odd.expected_squares),
            sum_of_lanes(even.products + odd.products),
            sum_of_lanes(even.error_squares + odd.error_squares)};
}

/// Extremes and counts, in the input's own type.
template <std::size_t Bytes, class Real>
[[gnu::always_inline]] inline void scan_block(const Real* actual, const Real* expected, std::size_t count,
                                              upcoming_bytes upcoming, kernel_totals& result) noexcept {
    using real = typename vectors<Real, Bytes>::real;
    using mask = typename vectors<Real, Bytes>::mask;
    constexpr std::size_t lanes = Bytes / sizeof(Real);
    const real zero{};
    const mask magnitude_only = ~reinterpret_cast<mask>(-zero);
    real actual_max = zero + actual[0];
    real actual_min = actual_max;
    real expected_max = zero + expected[0];
    real expected_min = expected_max;
    real max_error{};
    real max_relative{};
    mask beyond_1e_3{};
    mask beyond_5e_3{};
    mask zeros{};
    for (std::size_t i = 0; i < count; i += lanes) {
        __builtin_prefetch(upcoming.start + i * upcoming.per_element);
        real a;
        real e;
        std::memcpy(&a, actual + i, sizeof a);
        std::memcpy(&e, expected + i, sizeof e);
        actual_max = actual_max > a ? actual_max : a;
        actual_min = actual_min < a ? actual_min : a;
        expected_max = expected_max > e ? expected_max : e;
        expected_min = expected_min < e ? expected_min : e;
        const real difference = a - e;
        const real error = reinterpret_cast<real>(reinterpret_cast<mask>(difference) & magnitude_only);
        max_error = max_error > error ? max_error : error;
        // Where e is 0 this is NaN if a is too, which is beyond no bound, and else infinite, which is beyond both.
        const mask relative = reinterpret_cast<mask>(difference / e) & magnitude_only;
        beyond_1e_3 -= reinterpret_cast<real>(relative) >= static_cast<Real>(1e-3);
        beyond_5e_3 -= reinterpret_cast<real>(relative) >= static_cast<Real>(5e-3);
        const mask is_zero = e == zero;
        zeros -= is_zero;
        const real defined = reinterpret_cast<real>(relative & ~is_zero);
        max_relative = max_relative > defined ? max_relative : defined;
    }
    result.actual_max = largest_lane(actual_max);
    result.actual_min = -largest_lane(-actual_min);
    result.expected_max = largest_lane(expected_max);
    result.expected_min = -largest_lane(-expected_min);
    result.max_relative = largest_lane(max_relative);
    result.beyond_1e_3 = static_cast<std::size_t>(sum_of_lanes(beyond_1e_3));
    result.beyond_5e_3 = static_cast<std::size_t>(sum_of_lanes(beyond_5e_3));
    result.expected_zeros = static_cast<std::size_t>(sum_of_lanes(zeros));
    result.lanes = lanes;
    result.max_error = largest_lane(max_error);
    for (std::size_t i = 0; i < lanes; ++i) result.worst_lanes |= std::uint64_t{max_error[i] == result.max_error} << i;
}

template <std::size_t Bytes, class Real>
[[gnu::always_inline]] inline kernel_totals vector_totals(const tensor_block<Real>& next) noexcept {
    kernel_totals result;
    sum_block<Bytes>(next.actual.data(), next.expected.data(), next.size(), next.hints.actual, result.sums);
    scan_block<Bytes>(next.actual.data(), next.expected.data(), next.size(), next.hints.expected, result);
    return result;
}

/// In the input's own type, since a limit needs few digits.
template <std::size_t Bytes, class Real>
[[gnu::always_inline]] inline square_sums vector_squares(const tensor_block<Real>& next) noexcept {
    using real = typename vectors<Real, Bytes>::real;
    real errors{};
    real expected{};
    real worst{};
    for (std::size_t i = 0; i < next.size(); i += Bytes / sizeof(Real)) {
        __builtin_prefetch(next.hints.actual.start + i * next.hints.actual.per_element);
        real a;
        real e;
        std::memcpy(&a, next.actual.data() + i, sizeof a);
        std::memcpy(&e, next.expected.data() + i, sizeof e);
        const real error = (a - e) * (a - e);
        errors += error;
        worst = worst > error ? worst : error;
        expected += e * e;
    }
    return {sum_of_lanes(errors), sum_of_lanes(expected), largest_lane(worst)};
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline misfit vector_misfit(const tensor_block<double>& next, straight_line line) noexcept {
    using doubles = typename vectors<double, Bytes>::real;
    doubles squares{};
    doubles guess_squares{};
    doubles highest{};
    doubles lowest{};
    for (std::size_t i = 0; i < next.size(); i += Bytes / sizeof(double)) {
        __builtin_prefetch(next.hints.actual.start + i * next.hints.actual.per_element);
        __builtin_prefetch(next.hints.expected.start + i * next.hints.expected.per_element);
        doubles left;
        doubles guess;
        load_as_doubles(left, next.actual.data() + i);
        load_as_doubles(guess, next.expected.data() + i);
        guess = line.factor * (guess * line.unit) + line.offset * line.unit;
        left = left * line.unit - guess;
        squares += left * left;
        guess_squares += guess * guess;
        highest = highest > left ? highest : left;
        lowest = lowest < left ? lowest : left;
    }
    highest = highest > -lowest ? highest : -lowest;
    return {sum_of_lanes(squares), sum_of_lanes(guess_squares), largest_lane(highest)};
}

#endif

}  // namespace assay::inline ASSAY_ABI::detail
