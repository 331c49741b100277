/// Sums up the bands of a sketch in one pass.
#pragma once

#include <assay/tensor/detail/fingerprint/sketch.hpp>
#include <assay/tensor/detail/measure/totals.hpp>

#include <array>
#include <cmath>

namespace assay::inline ASSAY_ABI::detail {

/// Volatile keeps a compiler from fusing it with an addition, or reordering sums, which only some platforms do.
inline double unfused_product(double a, double b) noexcept {
    const volatile double rounded = a * b;
    return rounded;
}

inline double total_in_order(const std::array<double, sketch_lanes::count>& lanes) noexcept {
    volatile double total = 0;
    for (const double each : lanes) total = total + each;
    return total;
}

/// It looks only at the expected side.
class sketch_metric {
public:
    explicit sketch_metric(bool hashes_values) noexcept : hashes_values_(hashes_values) {}

    template <class Work>
    void add(const tensor_block<Work>& next) noexcept {
        std::size_t done = 0;
        if constexpr (std::same_as<Work, float>) done = add_quickly(next);
        for (; done < next.size(); ++done)
            add_one(next.offset + done, element{next.expected[done]}, next.hints.complex);
        for (std::size_t i = 0; hashes_values_ && i < next.size(); ++i)
            found_.exact_values += hash_of(next.offset + i, element{next.expected[i]});
    }

    void merge(const sketch_metric& later) noexcept {
        found_.nans += later.found_.nans;
        found_.infinities += later.found_.infinities;
        found_.nonfinite_places += later.found_.nonfinite_places;
        found_.exact_values += later.found_.exact_values;
        for (std::size_t band = 0; band < band_count; ++band) {
            const band_sketch& more = later.found_.bands[band];
            if (more.count == 0) continue;
            count_in(found_.bands[band], more.count, {more.max, more.min}, more.least);
            found_.bands[band].places += more.places;
            add_each(lanes_[band].weighted, later.lanes_[band].weighted);
            add_each(lanes_[band].sums, later.lanes_[band].sums);
            add_each(lanes_[band].squares, later.lanes_[band].squares);
        }
    }

    [[nodiscard]] tensor_sketch value() const {
        tensor_sketch made = found_;
        for (std::size_t index = 0; index < band_count; ++index) {
            band_sketch& band = made.bands[index];
            if (band.count == 0) continue;
            const sketch_lanes& lanes = lanes_[index];
            band.weighted.resize(made.width());
            for (std::size_t i = 0; i < lanes.weighted.size(); ++i)
                band.weighted[i % band.weighted.size()] += lanes.weighted[i];
            band.sum = total_in_order(lanes.sums);
            band.squares = total_in_order(lanes.squares);
            // Which of two zeros is the larger depends on the path.
            for (double* extreme : {&band.max, &band.min}) *extreme = magnitude_bits(*extreme) == 0 ? 0 : *extreme;
        }
        return made;
    }

private:
    /// Imaginary parts count as elements from this position on.
    static constexpr std::uint64_t first_imaginary = std::uint64_t{1} << 60U;

    /// No element has both an imaginary part and a rest.
    static std::uint64_t hash_of(std::uint64_t position, const element& number) noexcept {
        const auto bits = [](double part) { return magnitude_bits(part) == 0 ? 0 : bits_of(part); };
        return scrambled(scrambled(scrambled(position) ^ bits(number.real)) ^ bits(number.imag + number.rest));
    }

    /// std::hypot() differs between platforms.
    static double modulus(const element& number) noexcept {
        const double most = larger(std::abs(number.real), std::abs(number.imag));
        const double ratio = most == 0 ? 0 : smaller(std::abs(number.real), std::abs(number.imag)) / most;
        return smaller(unfused_product(most, std::sqrt(1 + unfused_product(ratio, ratio))), facts(dtype::f64).largest);
    }

    template <std::size_t Size>
    static void add_each(std::array<double, Size>& sums, const std::array<double, Size>& more) noexcept {
        for (std::size_t i = 0; i < Size; ++i) sums[i] += more[i];
    }

    static void count_in(band_sketch& band, std::uint64_t count, value_range range, double least) noexcept {
        const bool is_first = band.count == 0;
        band.max = is_first ? range.max : larger(band.max, range.max);
        band.min = is_first ? range.min : smaller(band.min, range.min);
        band.least = is_first ? least : smaller(band.least, least);
        band.count += count;
    }

    static void add_weighted(sketch_lanes& lanes, std::uint64_t position, double value) noexcept {
        const run_placement place(position / sketch_width);
        const std::size_t at = position % sketch_width;
        lanes.weighted[place.first_sum + at] += unfused_product(value, place.weights[at] * place.sign);
    }

    /// Returns how many elements the kernel took.
    std::size_t add_quickly(const tensor_block<float>& next) noexcept {
        const auto kernel = next.hints.kernels->add_to_sketch;
        const std::size_t count = next.size() / sketch_width * sketch_width;
        value_range range;
        if (kernel == nullptr || count == 0 || !kernel(part_of(next, 0, count), lanes_[0], range)) return 0;
        count_in(found_.bands[0], count, range, 0);
        return count;
    }

    void add_one(std::uint64_t position, const element& number, bool is_complex) noexcept {
        if (!is_finite(number)) {
            ++(is_nan(number) ? found_.nans : found_.infinities);
            found_.nonfinite_places += is_nan(number) ? scrambled(position) : hash_of(position, number);
            return;
        }
        const double value = is_complex ? modulus(number) : number.real;
        const double size = std::abs(value);
        const std::size_t band = size < band_ends[0] ? 0 : size < band_ends[1] ? 1 : 2;
        count_in(found_.bands[band], 1, {value, value}, band == 0 ? 0 : size);
        if (band != 0) found_.bands[band].places += scrambled(position);

        sketch_lanes& lanes = lanes_[band];
        const auto in_unit = [&](double part) { return band == 2 ? unfused_product(part, last_band_unit) : part; };
        add_weighted(lanes, position, in_unit(number.real));
        if (is_complex) add_weighted(lanes, first_imaginary + position, in_unit(number.imag));
        lanes.sums[position % sketch_lanes::count] += in_unit(value);
        lanes.squares[position % sketch_lanes::count] += unfused_product(in_unit(value), in_unit(value));
    }

    bool hashes_values_;
    tensor_sketch found_;
    std::array<sketch_lanes, band_count> lanes_{};
};

}  // namespace assay::inline ASSAY_ABI::detail
