#include <assay/stats/change_points.hpp>
#include <assay/stats/detail/staircase.hpp>

#include "support/sample_series.hpp"

#include <doctest/doctest.h>

namespace {

using step_places = std::vector<std::size_t>;

step_places steps_in(const std::vector<double>& values) { return assay::step_detector{}(values); }

}  // namespace

TEST_CASE("exact series give exact change points") {
    CHECK(steps_in({}).empty());
    CHECK(steps_in({1, 2}).empty());
    CHECK(steps_in(support::levels({{0.1, 61}})).empty());
    CHECK(steps_in(support::levels({{0, 61}})).empty());
    CHECK(steps_in({10.0, 10.1, 9.9, 10.0, 12.1, 11.9, 12.0, 12.0}) == step_places{4});
    CHECK(steps_in(support::levels({{1, 20}, {1.04, 20}, {1.08, 20}})) == step_places{20, 40});
    for (std::size_t at = 3; at <= 37; ++at)
        CHECK(steps_in(support::levels({{10, at}, {12, 40 - at}})) == step_places{at});
}

TEST_CASE("an excursion is a level only once it has lasted") {
    for (std::size_t at = 0; at < 40; ++at)
        CHECK(steps_in(support::levels({{10, at}, {99, 1}, {10, 39 - at}})).empty());
    CHECK(steps_in(support::levels({{10, 20}, {20, 4}, {10, 20}})).empty());
    CHECK(steps_in(support::levels({{10, 20}, {20, 5}, {10, 20}})) == step_places{20, 25});
    CHECK(steps_in(support::levels({{10, 20}, {20, 2}})).empty());
}

TEST_CASE("a spike beside a step does not move it") {
    CHECK(steps_in(support::levels({{26, 10}, {15, 1}, {26, 4}, {23, 30}})) == step_places{15});
}

TEST_CASE("change points do not depend on scale, sign or offset") {
    const std::vector<double> plain = support::with_noise(support::levels({{100, 40}, {110, 30}, {95, 50}}), 0.01, 1);
    for (const auto& [factor, offset] : {std::pair{1.0, 0.0}, {1e-250, 0}, {1e250, 0}, {-1, 0}, {1, 1e9}, {1, -100}}) {
        std::vector<double> changed = plain;
        for (double& each : changed) each = each * factor + offset;
        CHECK(steps_in(changed) == step_places{40, 70});
    }
}

TEST_CASE("a small step is found at a level a thousand times below the rest") {
    CHECK(steps_in(support::with_noise(support::levels({{1000, 40}, {1, 40}, {1.1, 40}}), 0.01, 2)) ==
          step_places{40, 80});
}

TEST_CASE("noise that is correlated or coarsely rounded rarely raises an alarm") {
    std::size_t alarms = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
        const std::vector<double> flat = support::levels({{100, 200}});
        std::vector<double> coarse = support::with_noise(flat, 0.004, seed);
        for (double& each : coarse) each = std::round(each);
        alarms += steps_in(coarse).empty() ? 0U : 1U;
        alarms += steps_in(support::with_noise(flat, 0.02, seed, 0.7)).empty() ? 0U : 1U;
    }
    CHECK(alarms <= 2);
}

TEST_CASE("steps that all move left look at each value only twice") {
    std::vector<std::size_t> edges{0, 10, 20, 30, 40, 50};
    std::size_t looked_at = 0;
    assay::detail::move_steps(edges, [&](std::size_t, std::size_t count) {
        looked_at += count;
        return std::size_t{1};
    });
    CHECK(edges == step_places{0, 1, 11, 21, 31, 50});
    CHECK(looked_at == 4 * 20);
}

TEST_CASE("the detector refuses a gap rather than sort it") {
    CHECK_THROWS_AS(static_cast<void>(assay::step_detector{}(std::vector(8, assay::detail::quiet_nan))), assay::error);
}

TEST_CASE("joined stretches have the sums of the whole") {
    using assay::detail::stretch;
    const stretch joined = stretch::of(std::vector{1.0, 3.0}).followed_by(stretch::of(std::vector{2.0, 6.0, 8.0}));
    CHECK(joined.mean == doctest::Approx(4));
    CHECK(joined.scatter == doctest::Approx(9 + 1 + 4 + 4 + 16));
    CHECK(joined.roughness == doctest::Approx(4 + 1 + 16 + 4));
    CHECK(joined.slope() == doctest::Approx(1.7));
}
