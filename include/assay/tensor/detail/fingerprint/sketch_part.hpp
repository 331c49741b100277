/// The first bands of a sketch taken as one, and the arithmetic on their sums.
#pragma once

#include <assay/tensor/detail/fingerprint/sketch.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

using weighted_sums = std::vector<double>;

/// It estimates the norm of the tensor that they are the sums of. Their squares need not fit a double.
inline double norm_of(std::span<const double> sums) noexcept {
    double most = 0;
    for (const double each : sums) most = larger(most, std::abs(each));
    double squares = 0;
    for (const double each : sums) squares += most == 0 ? 0 : (each / most) * (each / most);
    return most * std::sqrt(squares);
}

/// `sums` − `factor` · `other`
inline weighted_sums without(weighted_sums sums, const weighted_sums& other, double factor = 1) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] -= factor * other[i];
    return sums;
}

/// Of two that are not all zeros.
inline double cosine_of(const weighted_sums& a, const weighted_sums& b) noexcept {
    const double of_a = norm_of(a);
    const double of_b = norm_of(b);
    double products = 0;
    for (std::size_t i = 0; i < a.size(); ++i) products += (a[i] / of_a) * (b[i] / of_b);
    return products;
}

/// The places of the sums, from the largest magnitude to the least.
inline std::vector<std::size_t> by_magnitude(const weighted_sums& sums) {
    std::vector<std::size_t> places(sums.size());
    std::iota(places.begin(), places.end(), 0);
    std::stable_sort(places.begin(), places.end(),
                     [&](std::size_t a, std::size_t b) { return std::abs(sums[a]) > std::abs(sums[b]); });
    return places;
}

inline double norm_without(weighted_sums sums, std::span<const std::size_t> places) noexcept {
    for (const std::size_t place : places) sums[place] = 0;
    return norm_of(sums);
}

/// `sum`, `norm` and `weighted` are in its unit.
struct sketch_part {
    std::uint64_t count = 0;
    double max = 0;
    double min = 0;
    double sum = 0;
    double norm = 0;
    weighted_sums weighted;

    sketch_part(const tensor_sketch& whole, std::size_t bands, std::size_t width, double unit) : weighted(width) {
        for (std::size_t index = 0; index < bands; ++index) {
            const band_sketch& band = whole.bands[index];
            if (band.count == 0) continue;
            const double factor = index == band_count - 1 ? 1 : unit;
            max = count == 0 ? band.max : larger(max, band.max);
            min = count == 0 ? band.min : smaller(min, band.min);
            count += band.count;
            sum += band.sum * factor;
            const bool has_lost_squares = band.largest_magnitude() < 1e-145;
            norm = std::hypot(norm, (has_lost_squares ? norm_of(band.weighted) : std::sqrt(band.squares)) * factor);
            for (std::size_t i = 0; i < band.weighted.size(); ++i) weighted[i % width] += band.weighted[i] * factor;
        }
    }
};

/// The same bands of both sides.
struct sketch_parts {
    double unit;  ///< That of the last band, if either side has it.
    sketch_part actual;
    sketch_part expected;
    weighted_sums error = without(actual.weighted, expected.weighted);

    sketch_parts(const tensor_sketch& a, const tensor_sketch& e, std::size_t bands)
        : unit(bands == band_count && a.bands.back().count + e.bands.back().count != 0 ? last_band_unit : 1),
          actual(a, bands, smaller(a.width(), e.width()), unit),
          expected(e, bands, smaller(a.width(), e.width()), unit) {}
};

}  // namespace assay::inline ASSAY_ABI::detail
