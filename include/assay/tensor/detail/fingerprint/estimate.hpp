/// Estimates a pair's statistics from its two sketches.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/strings.hpp>
#include <assay/tensor/detail/fingerprint/sketch_part.hpp>
#include <assay/tensor/detail/measure/masks.hpp>

#include <cmath>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// How many bands lie beside a mask, by mask_finder's idea of one; all of them if there is none.
inline std::size_t bands_beside_mask(const tensor_sketch& expected) noexcept {
    constexpr std::array<double, band_ends.size()> shallowest{-shallow_mask, huge_mask};
    for (std::size_t cut = 1; cut < band_count; ++cut) {
        std::uint64_t others = 0;
        double largest_other = 0;
        double least = infinity;
        double most = 0;
        bool is_positive = false;
        for (std::size_t index = 0; index < band_count; ++index) {
            const band_sketch& band = expected.bands[index];
            if (band.count == 0) continue;
            if (index < cut) {
                others += band.count;
                largest_other = larger(largest_other, band.largest_magnitude());
            } else {
                least = smaller(least, band.least);
                most = larger(most, band.largest_magnitude());
                is_positive = is_positive || band.max > 0;
            }
        }
        // With room on both sides of the cut, rounding carries no element across it.
        const bool has_gap = largest_other <= 0.875 * band_ends[cut - 1] && least >= least_mask_gap * largest_other &&
                             least >= (is_positive ? huge_mask : shallowest[cut - 1]);
        if (others != 0 && most != 0 && has_gap && (most <= 4 * least || (!is_positive && largest_other != 0)))
            return cut;
    }
    return band_count;
}

struct sketched_pair {
    shared_sketch actual;
    shared_sketch expected;
    bool is_complex = false;
    std::size_t unmasked_bands = bands_beside_mask(*expected);

    [[nodiscard]] sketch_parts whole() const { return {*actual, *expected, band_count}; }
    [[nodiscard]] sketch_parts beside_mask() const { return {*actual, *expected, unmasked_bands}; }

    [[nodiscard]] bool nonfinite_differs() const noexcept {
        return actual->nonfinite_places != expected->nonfinite_places || actual->nans != expected->nans ||
               actual->infinities != expected->infinities;
    }

    [[nodiscard]] bool mask_differs() const noexcept {
        std::uint64_t difference = 0;
        for (std::size_t band = unmasked_bands; band < band_count; ++band)
            difference += actual->bands[band].places - expected->bands[band].places;
        return difference != 0;
    }

    /// What the hashes prove to differ; empty if nothing does.
    [[nodiscard]] std::string exact_difference(dtype precision) const {
        if (nonfinite_differs()) return "NaN or inf differs";
        if (is_exact(precision) && actual->exact_values != expected->exact_values) return "exact values differ";
        return mask_differs() ? "the mask, or another huge value, lies elsewhere" : "";
    }
};

/// What the worst element is off by at least, in the parts' unit. One sum that stands far above the others holds it.
inline double least_worst_error(const weighted_sums& error) {
    const std::size_t worst = by_magnitude(error).front();
    const double typical = norm_without(error, {&worst, 1}) / std::sqrt(static_cast<double>(error.size()));
    constexpr double heaviest_weight = 1.1875;
    return larger(std::abs(error[worst]) - 5 * typical, 0.0) / heaviest_weight;
}

/// The figures that need single elements are left at zero.
inline error_statistics estimate_errors(const sketch_parts& parts, bool is_complex) {
    const sketch_part& a = parts.actual;
    const sketch_part& e = parts.expected;
    const std::uint64_t count = smaller(a.count, e.count);
    if (count == 0) return {};
    const auto side = [&](const sketch_part& of) {
        return side_statistics{of.max, of.min, of.sum / static_cast<double>(of.count) / parts.unit,
                               of.norm / parts.unit};
    };
    error_statistics found{count, side(a), side(e)};
    found.expected_zeros = e.max == 0 && e.min == 0 ? e.count : 0;

    // The figures that are known exactly put bounds on the estimate.
    const double root_count = std::sqrt(static_cast<double>(count));
    const double of_extremes = is_complex ? 0 : larger(std::abs(a.max - e.max), std::abs(a.min - e.min));
    const double of_means = is_complex ? 0 : std::abs(a.sum - e.sum) / root_count;
    const double least = larger(larger(std::abs(a.norm - e.norm), of_means), of_extremes * parts.unit);
    const double error = smaller(larger(norm_of(parts.error), least), a.norm + e.norm);
    found.cosine = 1;
    if (error == 0) return found;

    found.euclidean = error / parts.unit;
    found.rel_l2 = e.norm == 0 ? infinity : error / e.norm;
    found.max_abs_err =
        larger(of_extremes, larger(least_worst_error(parts.error), 0.75 * error / root_count) / parts.unit);
    const double ratio = e.norm == 0 ? 0 : a.norm / e.norm;
    // For close sides the law of cosines is far more precise than the sums, since the norms are exact.
    const double cosine = ratio > 0.5 && ratio < 2 ? (1 + ratio * ratio - found.rel_l2 * found.rel_l2) / (2 * ratio)
                                                   : cosine_of(a.weighted, e.weighted);
    found.cosine = a.norm == 0 || e.norm == 0 ? quiet_nan : larger(-1.0, smaller(1.0, cosine));
    return found;
}

/// Where a few rows carry the norm, the error with those rows shrunk stands in for that of a typical row.
inline std::optional<row_statistics> error_beside_huge_rows(const clipped_sketch& actual,
                                                            const clipped_sketch& expected, std::uint64_t size) {
    if (actual.radius == 0 || expected.radius == 0 || expected.norm <= 0) return std::nullopt;
    const double error =
        larger(norm_of(without(actual.weighted, expected.weighted)), std::abs(actual.norm - expected.norm));
    return row_statistics{.scale = expected.norm / std::sqrt(static_cast<double>(size)),
                          .typical = error / expected.norm};
}

inline tensor_statistics estimate_statistics(const sketched_pair& pair, std::uint64_t size) {
    const tensor_sketch& a = *pair.actual;
    const tensor_sketch& e = *pair.expected;
    tensor_statistics found{estimate_errors(pair.whole(), pair.is_complex), size};
    const bool differs = pair.nonfinite_differs();
    found.nonfinite = {a.nans + a.infinities, e.nans + e.infinities, differs ? 0 : e.nans, differs ? 1U : 0U};
    if (pair.unmasked_bands != band_count) found.unmasked = estimate_errors(pair.beside_mask(), pair.is_complex);
    found.rows = error_beside_huge_rows(a.clipped, e.clipped, size);
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail
