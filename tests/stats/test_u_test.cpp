#include <assay/stats/detail/median.hpp>
#include <assay/stats/detail/u_test.hpp>

#include <doctest/doctest.h>

#include <bit>
#include <random>

namespace {

std::vector<double> counting_from(double first, std::size_t count) {
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

/// The definition: tries every way of dealing the pooled values to the two sides.
double p_by_enumeration(const std::vector<double>& first, const std::vector<double>& second) {
    std::vector<double> all = first;
    all.insert(all.end(), second.begin(), second.end());
    const auto u_of = [&](unsigned chosen) {
        double u = 0;
        for (std::size_t i = 0; i < all.size(); ++i) {
            for (std::size_t j = 0; j < all.size() && (chosen >> i & 1U) != 0; ++j) {
                if ((chosen >> j & 1U) == 0) u += all[i] > all[j] ? 1 : all[i] == all[j] ? 0.5 : 0;
            }
        }
        return u;
    };
    const double observed = u_of((1U << first.size()) - 1);
    const double other = static_cast<double>(first.size() * second.size()) - observed;
    double ways = 0;
    double extreme = 0;
    for (unsigned chosen = 0; chosen < 1U << all.size(); ++chosen) {
        if (static_cast<std::size_t>(std::popcount(chosen)) != first.size()) continue;
        ++ways;
        if (u_of(chosen) <= std::min(observed, other)) ++extreme;
    }
    return observed == other ? 1 : std::min(1.0, 2 * std::max(extreme, 1.0) / ways);
}

}  // namespace

TEST_CASE("the median is the middle sample, or halfway between two") {
    CHECK(assay::detail::median({9, 1, 4}) == 4);
    CHECK(assay::detail::median({9, 1, 4, 2}) == 3);
    CHECK(assay::detail::is_nan(assay::detail::median({})));
}

TEST_CASE("the median's interval takes the ranks that the binomial law gives") {
    CHECK_FALSE(assay::detail::median_interval(counting_from(1, 5)));
    for (const auto& [count, rank] : {std::pair{6U, 1U}, {10U, 2U}, {20U, 6U}, {100U, 40U}, {10'000U, 4'902U}}) {
        const auto bounds = assay::detail::median_interval(counting_from(1, count));
        CHECK(bounds->low == rank);
        CHECK(bounds->high == count + 1 - rank);
    }
}

TEST_CASE("sides that do not overlap have the least p that their sizes allow") {
    for (const auto& [n, p] : {std::pair{1U, 1.0}, {2U, 2 / 6.0}, {3U, 0.1}, {4U, 2 / 70.0}, {10U, 2 / 184'756.0}}) {
        CHECK(assay::detail::u_test().p_value(counting_from(0, n), counting_from(100, n)) / p == doctest::Approx(1));
        CHECK(assay::detail::u_test::least_p_value(n, n) / p == doctest::Approx(1));
    }
}

TEST_CASE("the exact p is that of trying every deal, with ties and without") {
    std::mt19937 random(5);
    assay::detail::u_test test;
    for (unsigned round = 0; round < 200; ++round) {
        const auto draw = [&] {
            std::vector<double> values(1 + random() % 5);
            for (double& each : values) each = static_cast<double>(random() % (round % 2 == 0 ? 4 : 100'000));
            std::sort(values.begin(), values.end());
            return values;
        };
        const std::vector<double> first = draw();
        const std::vector<double> second = draw();
        CHECK(test.p_value(first, second) == doctest::Approx(p_by_enumeration(first, second)));
    }
}

TEST_CASE("large samples use the normal approximation, corrected for ties") {
    // 0..59 against 10..69: U = 1250, and 50 ties of two. z = 549.5 / sqrt(300 * (121 - 300 / 14280)) = 2.88438.
    CHECK(assay::detail::u_test().p_value(counting_from(0, 60), counting_from(10, 60)) / 0.003922 ==
          doctest::Approx(1).epsilon(1e-4));
    CHECK(assay::detail::u_test().p_value(std::vector(60, 1.0), std::vector(70, 1.0)) == 1);
    CHECK(assay::detail::two_sided_normal_z(0.05) == doctest::Approx(1.959964));
}
