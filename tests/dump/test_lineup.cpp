#include <assay/dump/detail/lineup/mesh.hpp>

#include "memory_dumps.hpp"

#include <doctest/doctest.h>

#include <numeric>
#include <random>

namespace {

std::vector<float> noise(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<float> values(count);
    for (float& each : values) each = static_cast<float>(random() % 2001) / 1000 - 1;
    return values;
}

}  // namespace

TEST_CASE("any range of a joined tensor is that range of the whole") {
    std::mt19937 random(18);
    const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
    for (int round = 0; round < 200; ++round) {
        const std::size_t outer = up_to(5);
        const std::size_t inner = up_to(round % 20 == 0 ? 9000 : 4);
        std::vector<std::size_t> lengths(up_to(4));
        for (std::size_t& each : lengths) each = up_to(6) - 1;
        const std::size_t total = std::accumulate(lengths.begin(), lengths.end(), std::size_t{0});
        // Each element is its own position in the whole.
        std::vector<assay::tensor> pieces;
        for (std::size_t start = 0; const std::size_t length : lengths) {
            std::vector<double> values;
            for (std::size_t row = 0; row < outer; ++row) {
                for (std::size_t i = 0; i < length * inner; ++i)
                    values.push_back(static_cast<double>((row * total + start) * inner + i));
            }
            pieces.push_back(assay::tensor(std::move(values), {outer, length, inner}));
            start += length;
        }
        const auto whole =
            assay::detail::joined_replicas(pieces, {{pieces.size(), assay::detail::placement::split, 1}});
        REQUIRE(whole.size() == 1);
        REQUIRE(whole[0].size() == outer * total * inner);
        const std::size_t first = up_to(outer * total * inner + 1) - 1;
        std::vector<double> read(up_to(outer * total * inner - first + 1) - 1);
        std::vector<double> positions(read.size());
        std::iota(positions.begin(), positions.end(), static_cast<double>(first));
        whole[0].read(first, read);
        CHECK(read == positions);
    }
}

TEST_CASE("the options join ranks, cut padding and pair by value") {
    support::memory_dumps dumps;
    const std::vector<float> whole = noise(64, 1);
    dumps.expected("y", whole);
    SUBCASE("join") {
        dumps.actual("y", {whole.begin(), whole.begin() + 40});
        dumps.rank = 1;
        dumps.actual("y", {whole.begin() + 40, whole.end()});
        dumps.options.join = true;
        CHECK(dumps.compare().rows.at(0).message == "ranks 0-1: split along axis 0");
    }
    SUBCASE("align") {
        dumps.actual("y", noise(80, 1));
        dumps.options.align = true;
        CHECK(dumps.compare().rows.at(0).message == "ACTUAL cut to [0:64] of [80], which leaves out 16 elements (20%)");
    }
    SUBCASE("pair_by_value") {
        dumps.actual("z", whole);
        dumps.options.pair_by_value = true;
    }
    CHECK(support::verdicts_of(dumps.compare()) == "y:pass");
}
