/// Running totals over pairs of finite elements, and the two ways to get those of a block: quick and careful.
#pragma once

#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/detail/measure/kernel_set.hpp>
#include <assay/tensor/statistics.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// fraction · 2^exponent, so that the squares of 1e200 and of 1e-200 can be summed.
struct scaled_real {
    double fraction = 0;
    int exponent = 0;

    void add(const scaled_real& other) noexcept {
        if (other.exponent == exponent) {
            fraction += other.fraction;
        } else if (other.fraction != 0) {
            const int common = fraction == 0 ? other.exponent : larger(exponent, other.exponent);
            fraction = std::ldexp(fraction, exponent - common) + std::ldexp(other.fraction, other.exponent - common);
            exponent = common;
        }
    }

    /// The exponent of a sum of squares is even.
    [[nodiscard]] scaled_real root() const noexcept { return {std::sqrt(fraction), exponent / 2}; }
    [[nodiscard]] double value() const noexcept { return exponent == 0 ? fraction : std::ldexp(fraction, exponent); }
    [[nodiscard]] double over(const scaled_real& divisor) const noexcept {
        return scaled_real{fraction / divisor.fraction, exponent - divisor.exponent}.value();
    }
};

struct side_totals {
    double max = 0;
    double min = 0;
    scaled_real sum{};
    scaled_real squares{};

    [[nodiscard]] double largest_magnitude() const noexcept { return larger(max, -min); }

    void merge(const side_totals& later) noexcept {
        max = larger(max, later.max);
        min = smaller(min, later.min);
        sum.add(later.sum);
        squares.add(later.squares);
    }
};

struct totals {
    std::uint64_t count = 0;
    side_totals actual{};
    side_totals expected{};
    scaled_real products{};
    scaled_real error_squares{};
    double max_relative = 0;
    std::uint64_t beyond_1e_3 = 0;
    std::uint64_t beyond_5e_3 = 0;
    std::uint64_t expected_zeros = 0;
    double max_error = 0;
    element_pair worst{};

    void merge(const totals& later) noexcept {
        if (later.count == 0) return;
        if (count == 0) {
            *this = later;
            return;
        }
        count += later.count;
        actual.merge(later.actual);
        expected.merge(later.expected);
        products.add(later.products);
        error_squares.add(later.error_squares);
        max_relative = larger(max_relative, later.max_relative);
        beyond_1e_3 += later.beyond_1e_3;
        beyond_5e_3 += later.beyond_5e_3;
        expected_zeros += later.expected_zeros;
        if (later.max_error > max_error) {
            max_error = later.max_error;
            worst = later.worst;
        }
    }
};

/// Exact for any finite values: each side, and the error, is scaled to about 1 before it is squared.
/// The extremes and the sum of complex elements are those of their moduli.
template <class Work>
totals careful_totals(const tensor_block<Work>& next) noexcept {
    totals found{next.size()};
    const auto ordered = [&](const Work& number) { return next.hints.complex ? magnitude(number) : real_part(number); };
    for (std::size_t i = 0; i < next.size(); ++i) {
        const double a = ordered(next.actual[i]);
        const double e = ordered(next.expected[i]);
        const double error = distance(next.actual[i], next.expected[i]);
        found.actual = {i == 0 ? a : larger(found.actual.max, a), i == 0 ? a : smaller(found.actual.min, a)};
        found.expected = {i == 0 ? e : larger(found.expected.max, e), i == 0 ? e : smaller(found.expected.min, e)};
        if (i == 0 || error > found.max_error) {
            found.max_error = error;
            found.worst = next.pair_at(i);
        }
        if (e != 0) found.max_relative = larger(found.max_relative, error / std::abs(e));
        found.expected_zeros += e == 0 ? 1U : 0U;
        found.beyond_1e_3 += error != 0 && error >= 1e-3 * std::abs(e) ? 1U : 0U;
        found.beyond_5e_3 += error != 0 && error >= 5e-3 * std::abs(e) ? 1U : 0U;
    }
    const auto exponent_of = [](double size) { return size == 0 ? 0 : larger(-1000, smaller(1000, std::ilogb(size))); };
    const int a_exponent = exponent_of(found.actual.largest_magnitude());
    const int e_exponent = exponent_of(found.expected.largest_magnitude());
    const int error_exponent = exponent_of(found.max_error);
    const double a_scale = std::ldexp(1.0, -a_exponent);
    const double e_scale = std::ldexp(1.0, -e_exponent);
    const double error_scale = std::ldexp(1.0, -error_exponent);
    kernel_sums sums;
    for (std::size_t i = 0; i < next.size(); ++i) {
        const element_pair both = next.pair_at(i);
        const double a = ordered(next.actual[i]) * a_scale;
        const double e = ordered(next.expected[i]) * e_scale;
        const double error = distance(next.actual[i], next.expected[i]) * error_scale;
        sums.actual += a;
        sums.expected += e;
        sums.actual_squares += a * a;
        sums.expected_squares += e * e;
        sums.products += (both.actual.real * a_scale) * (both.expected.real * e_scale) +
                         (both.actual.imag * a_scale) * (both.expected.imag * e_scale);
        sums.error_squares += error * error;
    }
    found.actual.sum = {sums.actual, a_exponent};
    found.expected.sum = {sums.expected, e_exponent};
    found.actual.squares = {sums.actual_squares, 2 * a_exponent};
    found.expected.squares = {sums.expected_squares, 2 * e_exponent};
    found.products = {sums.products, a_exponent + e_exponent};
    found.error_squares = {sums.error_squares, 2 * error_exponent};
    return found;
}

template <class Work>
tensor_block<Work> part_of(const tensor_block<Work>& whole, std::size_t first, std::size_t count) noexcept {
    return {whole.actual.subspan(first, count), whole.expected.subspan(first, count), whole.offset + first,
            whole.hints};
}

/// Finds the first largest error exactly. Only a vector that reaches the kernel's rounded maximum can hold it.
template <class Real>
void locate_worst(const tensor_block<Real>& next, bool errors_are_exact, totals& found) noexcept {
    const auto search = next.hints.kernels->of(next).search_error;
    const std::size_t lanes = next.hints.kernels->group * sizeof(float) / sizeof(Real);
    const auto rounded = static_cast<Real>(std::exchange(found.max_error, 0));
    for (std::size_t at = search(next, 0, rounded); at < next.size(); at = search(next, at + lanes, rounded)) {
        for (std::size_t i = at; i < at + lanes; ++i) {
            const double error = distance(next.actual[i], next.expected[i]);
            if (error <= found.max_error) continue;
            found.max_error = error;
            found.worst = next.pair_at(i);
        }
        if (errors_are_exact) return;
    }
}

/// Nothing if a value is not finite, or so extreme that a kernel may have lost it. The worst element is left unset.
inline std::optional<totals> ordinary_totals(std::uint64_t count, const kernel_totals& quick) noexcept {
    const kernel_sums& sums = quick.sums;
    const totals found{count,
                       {quick.actual_max, quick.actual_min, {sums.actual}, {sums.actual_squares}},
                       {quick.expected_max, quick.expected_min, {sums.expected}, {sums.expected_squares}},
                       {sums.products},
                       {sums.error_squares},
                       quick.max_relative,
                       quick.beyond_1e_3,
                       quick.beyond_5e_3,
                       quick.expected_zeros,
                       quick.max_error};
    const auto ordinary = [](double size) { return size == 0 || (size > 1e-100 && size < 1e100); };
    if (!is_finite(sums.error_squares) || !is_finite(found.max_relative) || !ordinary(found.max_error) ||
        !ordinary(found.actual.largest_magnitude()) || !ordinary(found.expected.largest_magnitude())) {
        return std::nullopt;
    }
    return found;
}

/// The totals of whole groups of ordinary values. The worst element is located only if its error can beat `to_beat`.
template <class Real>
std::optional<totals> quick_totals(const tensor_block<Real>& next, const kernel_totals& quick,
                                   double to_beat) noexcept {
    std::optional<totals> found = ordinary_totals(next.size(), quick);
    if (!found) return found;
    // The difference of two close floats is exact. Otherwise the true error may be a rounding above the kernel's.
    const bool errors_are_exact = std::same_as<Real, double> || quick.max_relative < 0.5;
    const double most = errors_are_exact ? quick.max_error : quick.max_error * (1 + 0x1p-23);
    found->worst = next.pair_at(0);
    if (most > to_beat) locate_worst(next, errors_are_exact, *found);
    return found;
}

template <class Work>
bool all_finite(const tensor_block<Work>& next) noexcept {
    for (std::size_t i = 0; i < next.size(); ++i) {
        if (!is_finite(next.actual[i]) || !is_finite(next.expected[i])) return false;
    }
    return true;
}

/// Nothing if the block holds a value that is not finite.
template <class Work>
std::optional<totals> block_totals(const tensor_block<Work>& next, double to_beat) noexcept {
    std::optional<totals> found;
    if constexpr (!std::same_as<Work, element>) {
        const kernel_set& kernels = *next.hints.kernels;
        const tensor_block<Work> groups = part_of(next, 0, kernels.in_whole_groups(next.size()));
        if (groups.size() != 0 && kernels.of(next).totals != nullptr)
            found = quick_totals(groups, kernels.of(next).totals(groups), to_beat);
    }
    const auto done = static_cast<std::size_t>(found ? found->count : 0);
    if (found && done == next.size()) return found;
    const tensor_block<Work> left = part_of(next, done, next.size() - done);
    if (!all_finite(left)) return std::nullopt;
    if (!found) found.emplace();
    found->merge(careful_totals(left));
    return found;
}

/// The totals of the finite pairs whose expected value `wanted` accepts.
template <class Work, class Predicate>
totals totals_where(const tensor_block<Work>& next, double to_beat, Predicate wanted) noexcept {
    std::array<Work, longest_block<Work>> actual;
    std::array<Work, longest_block<Work>> expected;
    std::array<std::uint16_t, longest_block<Work>> places;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < next.size(); ++i) {
        actual[kept] = next.actual[i];
        expected[kept] = next.expected[i];
        places[kept] = static_cast<std::uint16_t>(i);
        kept += is_finite(actual[kept]) && is_finite(expected[kept]) && wanted(real_part(expected[kept])) ? 1U : 0U;
    }
    if (kept == 0) return {};
    totals found =
        *block_totals(tensor_block<Work>{{actual.data(), kept}, {expected.data(), kept}, 0, next.hints}, to_beat);
    found.worst.position = next.offset + places[static_cast<std::size_t>(found.worst.position)];
    return found;
}

inline error_statistics statistics_of(const totals& sums) noexcept {
    if (sums.count == 0) return {};
    const auto count = static_cast<double>(sums.count);
    const auto side = [&](const side_totals& of) {
        return side_statistics{of.max, of.min, of.sum.over({count}), of.squares.root().value()};
    };
    const scaled_real actual_norm = sums.actual.squares.root();
    const scaled_real expected_norm = sums.expected.squares.root();
    const scaled_real norms{actual_norm.fraction * expected_norm.fraction,
                            actual_norm.exponent + expected_norm.exponent};
    const scaled_real euclidean = sums.error_squares.root();
    const bool equal = sums.max_error == 0;
    return {sums.count,
            side(sums.actual),
            side(sums.expected),
            equal                 ? 1
            : norms.fraction == 0 ? quiet_nan
                                  : larger(-1.0, smaller(1.0, sums.products.over(norms))),
            euclidean.value(),
            equal                         ? 0
            : expected_norm.fraction == 0 ? infinity
                                          : euclidean.over(expected_norm),
            sums.max_error,
            sums.max_relative,
            static_cast<double>(sums.count - sums.beyond_1e_3) / count,
            static_cast<double>(sums.count - sums.beyond_5e_3) / count,
            sums.expected_zeros,
            sums.worst};
}

}  // namespace assay::inline ASSAY_ABI::detail
