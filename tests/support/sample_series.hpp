/// Series with known steps, drift and noise.
#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

namespace support {

/// Each pair is a value and how long it lasts.
inline std::vector<double> levels(std::initializer_list<std::pair<double, std::size_t>> stays) {
    std::vector<double> values;
    for (const auto& [height, length] : stays) values.insert(values.end(), length, height);
    return values;
}

/// `values`, then `length` more that lead in a straight line to `target`.
inline std::vector<double> then_drifting(std::vector<double> values, double target, std::size_t length) {
    const double start = values.back();
    for (std::size_t i = 1; i <= length; ++i) {
        values.push_back(start + (target - start) * static_cast<double>(i) / static_cast<double>(length));
    }
    return values;
}

/// Nearly Gaussian, with a deviation of `share` of each value, and the same with every standard library.
inline std::vector<double> with_noise(std::vector<double> values, double share, unsigned seed, double correlation = 0) {
    std::mt19937 random(seed);
    double noise = 0;
    for (double& each : values) {
        double fresh = -6;
        for (int i = 0; i < 12; ++i) fresh += std::ldexp(static_cast<double>(random()), -32);
        noise = correlation * noise + std::sqrt(1 - correlation * correlation) * fresh;
        each *= 1 + share * noise;
    }
    return values;
}

}  // namespace support
