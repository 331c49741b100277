/// Prints, for pairs in memory on one thread, billions of elements a second: a plain read, then each pair of types.
#include <assay/tensor/compare.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdint>
#include <functional>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr std::size_t elements = std::size_t{1} << 26;  // Far more than any cache holds.

/// The floor: loads every byte of both sides, and does next to nothing with it.
#if defined(__x86_64__)
[[gnu::target("avx2")]]
#endif
bool read_both(const std::vector<float>& actual, const std::vector<float>& expected) {
    std::uint32_t folded = 0;
    for (std::size_t i = 0; i < elements; ++i) {
        folded |= std::bit_cast<std::uint32_t>(actual[i]) ^ std::bit_cast<std::uint32_t>(expected[i]);
    }
    return folded != 0;
}

template <assay::dtype Type>
std::vector<assay::raw_bits<Type>> truncated(const std::vector<float>& values) {
    std::vector<assay::raw_bits<Type>> narrow(values.size());
    std::transform(values.begin(), values.end(), narrow.begin(), [](float number) {
        const auto bits = std::bit_cast<std::uint32_t>(number);
        const std::uint32_t size = std::max(bits & 0x7FFF'FFFFU, 0x3880'0000U);  // Stays clear of float16's subnormals.
        const std::uint32_t half = (bits >> 16 & 0x8000U) | (size - 0x3800'0000U) >> 13;
        return assay::raw_bits<Type>{static_cast<std::uint16_t>(Type == assay::dtype::f16 ? half : bits >> 16)};
    });
    return narrow;
}

struct contender {
    std::string name;
    std::function<bool()> run;
    std::vector<double> seconds{};
};

template <class Actual, class Expected>
contender comparing(std::string name, const Actual& actual, const Expected& expected) {
    return {std::move(name), [&] { return assay::compare(actual, expected, {.threads = 1}).passed; }};
}

}  // namespace

int main() {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::vector<float> expected(elements);
    std::vector<float> actual(elements);
    for (std::size_t i = 0; i < elements; ++i) {
        expected[i] = normal(random);
        actual[i] = expected[i] * (1 + 2e-7F * normal(random));
    }
    const auto actual_f16 = truncated<assay::dtype::f16>(actual);
    const auto expected_f16 = truncated<assay::dtype::f16>(expected);
    const auto actual_bf16 = truncated<assay::dtype::bf16>(actual);
    const auto expected_bf16 = truncated<assay::dtype::bf16>(expected);

    std::vector<contender> contenders{{"read", [&] { return read_both(actual, expected); }},
                                      comparing("f32", actual, expected),
                                      comparing("f16", actual_f16, expected_f16),
                                      comparing("bf16", actual_bf16, expected_bf16),
                                      comparing("f16/f32", actual_f16, expected),
                                      comparing("bf16/f32", actual_bf16, expected)};
    constexpr std::size_t rounds = 9;
    for (std::size_t round = 0; round < rounds; ++round) {
        for (contender& each : contenders) {
            const auto start = std::chrono::steady_clock::now();
            if (!each.run()) return 2;
            each.seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        }
    }
    for (contender& each : contenders) {
        std::sort(each.seconds.begin(), each.seconds.end());
        std::cout << each.name << ' ' << static_cast<double>(elements) / each.seconds[rounds / 2] / 1e9 << '\n';
    }
}
