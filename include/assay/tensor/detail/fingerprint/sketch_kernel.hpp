/// Where a sketch puts each element, and the vector kernel that does so. docs/fingerprints.md gives the format.
///
/// Stored files depend on every constant here, and on the order of the additions. A float times a weight is exact in
/// double, so a fused multiply-add changes nothing, and every path gives the same bits.
#pragma once

#include <assay/tensor/detail/measure/kernel_set.hpp>
#include <assay/tensor/detail/measure/vectors.hpp>

#include <array>
#include <cstdint>
#include <cstring>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t sketch_width = 256;

/// Magnitudes below the first are in the first band of a sketch, and so on. A mask then has sums of its own.
inline constexpr std::array<double, 2> band_ends{0x1p13, 0x1p26};

/// SplitMix64.
constexpr std::uint64_t scrambled(std::uint64_t bits) noexcept {
    bits += 0x9E37'79B9'7F4A'7C15;
    bits = (bits ^ bits >> 30U) * 0xBF58'476D'1CE4'E5B9;
    bits = (bits ^ bits >> 27U) * 0x94D0'49BB'1331'11EB;
    return bits ^ bits >> 31U;
}

/// Within 3/16 of 1 or of -1. Their sizes vary, or two equal errors in one sum could cancel exactly.
inline constexpr auto sketch_weights = [] {
    std::array<double, 1024 + sketch_width> made{};
    for (std::size_t i = 0; i < made.size(); ++i) {
        const std::uint64_t bits = scrambled(~std::uint64_t{i});
        const double size = static_cast<double>(53248 + (bits >> 1U) % 24576) / 65536;
        made[i] = (bits & 1U) != 0 ? -size : size;
    }
    return made;
}();

/// How one run of 256 elements is added. They go to consecutive sums, which takes whole vectors, and since the first
/// sum and the weights are drawn anew for each run, no period in the errors can line up with them.
struct run_placement {
    std::size_t first_sum;
    const double* weights;
    double sign;

    explicit constexpr run_placement(std::uint64_t run) noexcept
        : first_sum(scrambled(run) & 255U),
          weights(sketch_weights.data() + 8 * (scrambled(run) >> 8U & 127U)),
          sign((scrambled(run) >> 15U & 1U) != 0 ? -1 : 1) {}
};

/// The running sums of one band.
struct sketch_lanes {
    static constexpr std::size_t count = 16;

    std::array<double, 2 * sketch_width> weighted{};  ///< The halves are added at the end, so that no run wraps.
    std::array<double, count> sums{};
    std::array<double, count> squares{};
};

struct value_range {
    double max = 0;
    double min = 0;
};

#if defined(ASSAY_DETAIL_VECTORS)

/// Takes `expected`, in whole runs. False, with nothing added, unless all of it is in the first band.
struct sketch_kernel {
    template <std::size_t Bytes>
    [[gnu::always_inline]] static bool run(const tensor_block<float>& next, sketch_lanes& lanes,
                                           value_range& range) noexcept {
        if (!is_in_first_band<Bytes>(next.expected, range)) return false;
        using doubles = typename vectors<double, Bytes>::real;
        constexpr std::size_t step = vectors<double, Bytes>::lanes;
        constexpr std::size_t parts = sketch_lanes::count / step;
        std::array<doubles, parts> sums;
        std::array<doubles, parts> squares;
        std::memcpy(&sums, &lanes.sums, sizeof sums);
        std::memcpy(&squares, &lanes.squares, sizeof squares);
        const upcoming_bytes upcoming = next.hints.expected;
        for (std::size_t start = 0; start < next.size(); start += sketch_width) {
            const run_placement place((next.offset + start) / sketch_width);
            const float* const values = next.expected.data() + start;
            double* const weighted = lanes.weighted.data() + place.first_sum;
            for (std::size_t i = 0; i < sketch_width; i += sketch_lanes::count) {
                __builtin_prefetch(upcoming.start + (start + i) * upcoming.per_element);
#if !defined(__NVCC__)  // It warns of this pragma.
#pragma GCC unroll 8
#endif
                for (std::size_t part = 0; part < parts; ++part) {
                    const std::size_t at = i + part * step;
                    doubles value;
                    doubles weight;
                    doubles total;
                    load_as_doubles(value, values + at);
                    std::memcpy(&weight, place.weights + at, sizeof weight);
                    std::memcpy(&total, weighted + at, sizeof total);
                    total += value * (weight * place.sign);
                    std::memcpy(weighted + at, &total, sizeof total);
                    sums[part] += value;
                    squares[part] += value * value;
                }
            }
        }
        std::memcpy(&lanes.sums, &sums, sizeof sums);
        std::memcpy(&lanes.squares, &squares, sizeof squares);
        return true;
    }

private:
    template <std::size_t Bytes>
    struct extreme_lanes {
        using floats = typename vectors<float, Bytes>::real;
        floats most, least, zero_if_finite{};

        [[gnu::always_inline]] void add(const float* values) noexcept {
            floats value;
            std::memcpy(&value, values, sizeof value);
            most = most > value ? most : value;
            least = least < value ? least : value;
            zero_if_finite += value * 0;
        }
    };

    template <std::size_t Bytes>
    [[gnu::always_inline]] static bool is_in_first_band(std::span<const float> values, value_range& range) noexcept {
        constexpr std::size_t step = vectors<float, Bytes>::lanes;
        const auto first = typename vectors<float, Bytes>::real{} + values[0];
        extreme_lanes<Bytes> even{first, first};  // Two sets hide the latency.
        extreme_lanes<Bytes> odd{first, first};
        for (std::size_t i = 0; i < values.size(); i += 2 * step) {
            even.add(values.data() + i);
            odd.add(values.data() + i + step);
        }
        range = {folded<fold::largest>(even.most > odd.most ? even.most : odd.most),
                 folded<fold::smallest>(even.least < odd.least ? even.least : odd.least)};
        return folded<fold::sum>(even.zero_if_finite + odd.zero_if_finite) == 0 && range.max < band_ends[0] &&
               range.min > -band_ends[0];
    }
};

#endif

}  // namespace assay::inline ASSAY_ABI::detail
