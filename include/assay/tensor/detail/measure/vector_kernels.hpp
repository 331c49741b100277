/// The kernels of the default metrics, for vectors of any width. kernel_table.hpp compiles them for each instruction
/// set.
#pragma once

#include <assay/tensor/detail/measure/kernel_set.hpp>
#include <assay/tensor/detail/measure/vectors.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace assay::inline ASSAY_ABI::detail {

#if defined(ASSAY_DETAIL_VECTORS)

/// Sums in double, whatever the input. Short sums in float would be quicker, but their errors do not average out where
/// values repeat or one dominates. `Same` says that both sides are one array.
template <std::size_t Bytes, bool Same>
struct sum_lanes {
    using doubles = typename vectors<double, Bytes>::real;
    doubles actual{}, expected{}, actual_squares{}, expected_squares{}, products{}, error_squares{};

    template <class Real>
    [[gnu::always_inline]] void add(const Real* actual_values, const Real* expected_values) noexcept {
        doubles e;
        load_as_doubles(e, expected_values);
        expected += e;
        expected_squares += e * e;
        if constexpr (!Same) {
            doubles a;
            load_as_doubles(a, actual_values);
            actual += a;
            actual_squares += a * a;
            products += a * e;
            a -= e;
            error_squares += a * a;
        }
    }

    [[nodiscard, gnu::always_inline]] kernel_sums with(const sum_lanes& other) const noexcept {
        const double sum = folded<fold::sum>(expected + other.expected);
        const double squares = folded<fold::sum>(expected_squares + other.expected_squares);
        if constexpr (Same) return {sum, sum, squares, squares, squares, 0 * squares};  // NaN unless all are finite.
        return {folded<fold::sum>(actual + other.actual),
                sum,
                folded<fold::sum>(actual_squares + other.actual_squares),
                squares,
                folded<fold::sum>(products + other.products),
                folded<fold::sum>(error_squares + other.error_squares)};
    }
};

/// Extremes and counts, in the input's own type.
template <std::size_t Bytes, bool Same, class Real>
struct scan_lanes {
    using real = typename vectors<Real, Bytes>::real;
    using mask = typename vectors<Real, Bytes>::mask;
    real actual_max, actual_min, expected_max, expected_min, max_error{}, max_relative{};
    mask beyond_1e_3{}, beyond_5e_3{}, zeros{};

    [[gnu::always_inline]] scan_lanes(Real first_actual, Real first_expected) noexcept
        : actual_max(real{} + first_actual),
          actual_min(actual_max),
          expected_max(real{} + first_expected),
          expected_min(expected_max) {}

    [[gnu::always_inline]] void add(const Real* actual_values, const Real* expected_values) noexcept {
        const real zero{};
        real e;
        std::memcpy(&e, expected_values, sizeof e);
        expected_max = expected_max > e ? expected_max : e;
        expected_min = expected_min < e ? expected_min : e;
        real size = e;
        drop_signs(size);
        count_at_least(zeros, zero, size);
        if constexpr (!Same) {
            real a;
            std::memcpy(&a, actual_values, sizeof a);
            actual_max = actual_max > a ? actual_max : a;
            actual_min = actual_min < a ? actual_min : a;
            real error = a - e;
            drop_signs(error);
            max_error = max_error > error ? max_error : error;
            // Where e is 0 this is NaN if a is too, which is beyond no bound, and else infinite, which is beyond both.
            const real relative = error / size;
            count_at_least(beyond_1e_3, relative, zero + static_cast<Real>(1e-3));
            count_at_least(beyond_5e_3, relative, zero + static_cast<Real>(5e-3));
            const real defined = zero >= size ? zero : relative;
            max_relative = max_relative > defined ? max_relative : defined;
        }
    }

    [[gnu::always_inline]] void fill(kernel_totals& result) const noexcept {
        result.actual_max = result.expected_max = folded<fold::largest>(expected_max);
        result.actual_min = result.expected_min = folded<fold::smallest>(expected_min);
        result.expected_zeros = static_cast<std::size_t>(folded<fold::sum>(zeros));
        if constexpr (!Same) {
            result.actual_max = folded<fold::largest>(actual_max);
            result.actual_min = folded<fold::smallest>(actual_min);
            result.max_error = folded<fold::largest>(max_error);
            result.max_relative = folded<fold::largest>(max_relative);
            result.beyond_1e_3 = static_cast<std::size_t>(folded<fold::sum>(beyond_1e_3));
            result.beyond_5e_3 = static_cast<std::size_t>(folded<fold::sum>(beyond_5e_3));
        }
    }
};

struct totals_kernel {
    template <std::size_t Bytes, class Real>
    [[gnu::always_inline]] static kernel_totals run(const tensor_block<Real>& next) noexcept {
        return has_same_sides(next) ? totals_of<Bytes, true>(next) : totals_of<Bytes, false>(next);
    }

private:
    template <std::size_t Bytes, bool Same, class Real>
    [[gnu::always_inline]] static kernel_totals totals_of(const tensor_block<Real>& next) noexcept {
        constexpr std::size_t half = vectors<double, Bytes>::lanes;
        constexpr bool is_one_loop = Bytes == 64 || Same;  // Else there are too few registers.
        const Real* const actual = next.actual.data();
        const Real* const expected = next.expected.data();
        const block_hints hints = next.hints;
        sum_lanes<Bytes, Same> even;  // Two sets hide the latency of an addition.
        sum_lanes<Bytes, Same> odd;
        scan_lanes<Bytes, Same, Real> scan(actual[0], expected[0]);
        for (std::size_t i = 0; i < next.size(); i += 2 * half) {
            fetch<2 * half * sizeof(Real)>(hints.actual, i);
            even.add(actual + i, expected + i);
            odd.add(actual + i + half, expected + i + half);
            if constexpr (is_one_loop) scan_group(scan, actual, expected, hints, i);
        }
        kernel_totals result{even.with(odd)};
        for (std::size_t i = 0; i < next.size() && !is_one_loop; i += 2 * half)
            scan_group(scan, actual, expected, hints, i);
        scan.fill(result);
        return result;
    }

    template <std::size_t Bytes, bool Same, class Real>
    [[gnu::always_inline]] static void scan_group(scan_lanes<Bytes, Same, Real>& scan, const Real* actual,
                                                  const Real* expected, const block_hints& hints,
                                                  std::size_t i) noexcept {
        constexpr std::size_t half = vectors<double, Bytes>::lanes;
        fetch<2 * half * sizeof(Real)>(hints.expected, i);
        scan.add(actual + i, expected + i);
        if constexpr (sizeof(Real) == sizeof(double)) scan.add(actual + i + half, expected + i + half);
    }

    template <std::size_t Bytes>
    [[gnu::always_inline]] static void fetch(upcoming_bytes upcoming, std::size_t i) noexcept {
        __builtin_prefetch(upcoming.start + i * upcoming.per_element);
        if constexpr (Bytes > 64) __builtin_prefetch(upcoming.start + i * upcoming.per_element + 64);
    }
};

/// The start of the first vector from `first` on that has an error of `least` or more, as its own type rounds it.
struct error_search_kernel {
    template <std::size_t Bytes, class Real>
    [[gnu::always_inline]] static std::size_t run(const tensor_block<Real>& next, std::size_t first,
                                                  Real least) noexcept {
        using types = vectors<Real, Bytes>;
        for (; first < next.size(); first += types::lanes) {
            typename types::real error;
            typename types::real e;
            std::memcpy(&error, next.actual.data() + first, sizeof error);
            std::memcpy(&e, next.expected.data() + first, sizeof e);
            error -= e;
            drop_signs(error);
            if (folded<fold::largest>(error) >= least) break;
        }
        return first;
    }
};

/// In the input's own type, since a limit needs few digits.
struct squares_kernel {
    template <std::size_t Bytes, class Real>
    [[gnu::always_inline]] static square_sums run(const tensor_block<Real>& next, std::size_t count) noexcept {
        constexpr std::size_t lanes = vectors<Real, Bytes>::lanes;
        const Real* const actual = next.actual.data();
        const Real* const expected = next.expected.data();
        const upcoming_bytes upcoming = next.hints.actual;
        lane_sums<Bytes, Real> even;
        lane_sums<Bytes, Real> odd;
        std::size_t i = 0;
        for (; i + 2 * lanes <= count; i += 2 * lanes) {
            __builtin_prefetch(upcoming.start + i * upcoming.per_element);
            if constexpr (Bytes == 64) __builtin_prefetch(upcoming.start + (i + lanes) * upcoming.per_element);
            even.add(actual + i, expected + i);
            odd.add(actual + i + lanes, expected + i + lanes);
        }
        if (i < count) even.add(actual + i, expected + i);
        return {folded<fold::sum>(even.errors + odd.errors), folded<fold::sum>(even.squares + odd.squares),
                folded<fold::largest>(even.worst > odd.worst ? even.worst : odd.worst)};
    }

private:
    template <std::size_t Bytes, class Real>
    struct lane_sums {
        using real = typename vectors<Real, Bytes>::real;
        real errors{}, squares{}, worst{};

        [[gnu::always_inline]] void add(const Real* actual, const Real* expected) noexcept {
            real a;
            real e;
            std::memcpy(&a, actual, sizeof a);
            std::memcpy(&e, expected, sizeof e);
            const real error = (a - e) * (a - e);
            errors += error;
            worst = worst > error ? worst : error;
            squares += e * e;
        }
    };
};

struct misfit_kernel {
    template <std::size_t Bytes>
    [[gnu::always_inline]] static misfit run(const tensor_block<double>& next, straight_line line) noexcept {
        using doubles = typename vectors<double, Bytes>::real;
        doubles squares{};
        doubles guess_squares{};
        doubles worst{};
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
            drop_signs(left);
            worst = worst > left ? worst : left;
        }
        return {folded<fold::sum>(squares), folded<fold::sum>(guess_squares), folded<fold::largest>(worst)};
    }
};

#endif

}  // namespace assay::inline ASSAY_ABI::detail
