/// Seeded data for the tensor tests, and narrow floats made without assay's own decoders.
#pragma once

#include <assay/tensor/element_traits.hpp>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

namespace fixtures {

inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float inf = std::numeric_limits<float>::infinity();

using bf16 = assay::raw_bits<assay::dtype::bf16>;

template <class Real = float>
std::vector<Real> normal(std::size_t count, unsigned seed, double deviation = 1) {
    std::mt19937 random(seed);
    std::normal_distribution<double> distribution;
    std::vector<Real> values(count);
    for (Real& value : values) value = static_cast<Real>(deviation * distribution(random));
    return values;
}

/// Each value moved by noise of `deviation`.
inline std::vector<float> noisy(std::vector<float> values, double deviation, unsigned seed) {
    const std::vector<float> noise = normal(values.size(), seed, deviation);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += noise[i];
    return values;
}

/// To nearest, with `digits` bits of significand.
inline float rounded(float value, int digits) {
    int exponent = 0;
    const float fraction = std::frexp(value, &exponent);
    return std::ldexp(std::nearbyint(std::ldexp(fraction, digits)), exponent - digits);
}

inline std::vector<float> rounded(std::vector<float> values, int digits) {
    for (float& value : values) value = rounded(value, digits);
    return values;
}

inline std::vector<bf16> to_bf16(const std::vector<float>& values) {
    std::vector<bf16> narrow;
    narrow.reserve(values.size());
    for (const float value : values)
        narrow.push_back({static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(rounded(value, 8)) >> 16)});
    return narrow;
}

}  // namespace fixtures
