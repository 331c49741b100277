#include <assay/tensor/compare.hpp>
#include <assay/tensor/elementwise_rules.hpp>
#include <assay/tensor/msprobe_rule.hpp>

#include "fixtures.hpp"
#include "support/support.hpp"

namespace {

using values = std::vector<float>;

float steps_from(float start, int steps) {
    for (int i = 0; i < std::abs(steps); ++i) start = std::nextafter(start, steps > 0 ? fixtures::inf : -fixtures::inf);
    return start;
}

/// Judges a chain of tensors as a dump's run does: one rule, in order.
class chain {
public:
    assay::judgement next(assay::dtype type, const values& actual, const values& expected) {
        return rule_.judge(assay::compare(actual, expected).statistics, {"earlier", type, assay::dtype::f32});
    }

    /// A tensor of `type` whose rel_l2 is about `error`.
    assay::judgement next(assay::dtype type, double error, std::string_view name = "earlier") {
        const values expected = fixtures::normal(1000, 1);
        const auto statistics = assay::compare(fixtures::noisy(expected, error, 2), expected).statistics;
        return rule_.judge(statistics, {name, type, assay::dtype::f32});
    }

private:
    assay::auto_rule rule_;
};

}  // namespace

TEST_CASE("elementwise is NumPy's formula, with PyTorch's defaults by type") {
    CHECK(assay::compare(values{11.5}, values{10}, assay::elementwise_rule{0.1, 0.5}));
    CHECK_FALSE(assay::compare(values{11.51F}, values{10}, assay::elementwise_rule{0.1, 0.5}));
    CHECK_FALSE(assay::compare(values{10}, values{5}, assay::elementwise_rule{0.6, 0}));
    CHECK(assay::compare(values{5}, values{10}, assay::elementwise_rule{0.6, 0}));
    CHECK(assay::compare(values{1.00001F}, values{1}, assay::elementwise_rule{}));
    CHECK_FALSE(assay::compare(values{1.00002F}, values{1}, assay::elementwise_rule{}));
    CHECK(assay::compare(fixtures::to_bf16({1}), values{1.015F}, assay::elementwise_rule{}));
    CHECK_FALSE(assay::compare(std::vector{1'000'001}, std::vector{1'000'000}, assay::elementwise_rule{}));
    CHECK_CONTAINS(support::error_of([] {
                       (void)assay::compare(values{1}, values{1}, assay::elementwise_rule{-1, 0});
                   }),
                   "not negative");
}

TEST_CASE("one bad element in 453,120 is shown, and its share is not rounded to nothing") {
    const values expected(453'120, 2);
    values actual = expected;
    actual[1000] = 3;
    const auto result = assay::compare(assay::tensor_view(actual, {590, 768}), assay::tensor_view(expected, {590, 768}),
                                       assay::elementwise_rule{});
    CHECK_CONTAINS(result.message, "1 of 453,120 elements (0.000221%)");
    CHECK_CONTAINS(result.message, "worst at [1, 232]: actual 3, expected 2");
}

TEST_CASE("ulp counts the values between the sides, across zero and across powers of two") {
    for (const float start : {1.0F, 0.99999988F, -3e-45F, 1.17549435e-38F, 123456.7F}) {
        for (const int steps : {-5, 1, 5, 300}) {
            CAPTURE(start);
            CAPTURE(steps);
            const values actual(40, steps_from(start, steps));
            const values expected(40, start);
            const auto ulps = static_cast<std::uint64_t>(std::abs(steps));
            CHECK(assay::compare(actual, expected, assay::ulp_rule{ulps}));
            CHECK_FALSE(assay::compare(actual, expected, assay::ulp_rule{ulps - 1}));
        }
    }
    CHECK(assay::compare(fixtures::to_bf16({1}), values{1.003F}, assay::ulp_rule{0}));
    CHECK_CONTAINS(assay::compare(fixtures::to_bf16({1}), values{1.024F}, assay::ulp_rule{2}).message, "3 ULPs off");
    CHECK(assay::compare(std::vector{7}, std::vector{9}, assay::ulp_rule{2}));
}

TEST_CASE("exact compares values, not bits or types") {
    CHECK(assay::compare(values{0, 0.5}, std::vector{-0.0, 0.5}, assay::exact_rule()));
    CHECK_FALSE(assay::compare(values{0.1F}, std::vector{0.1}, assay::exact_rule()));
    CHECK_FALSE(assay::compare(values(64, 1e-45F), values(64, 0), assay::exact_rule()));
}

TEST_CASE("msprobe keeps its thresholds, blind spots and all") {
    const auto passes = [](const values& actual, const values& expected) {
        return assay::compare(actual, expected, assay::msprobe_rule()).passed;
    };
    CHECK(passes({1, 2, 3, 4}, {1, 2.001F, 3.01F, 4.5F}));
    CHECK(passes({0.001F, 0.002F}, {0.1F, 0.2F}));
    CHECK(passes({0, 0}, {0.5, 0.5}));
    CHECK_FALSE(passes({1e8F + 8, 1}, {1e8F, 1}));
    CHECK_FALSE(passes({1, 0.3F}, {1, 0}));
    CHECK_FALSE(passes({1e-4F, 0}, {0, 1e-4F}));
}

TEST_CASE("auto gives the same verdicts at any scale") {
    for (const double scale : {1e-30, 1e-6, 1.0, 3e4, 1e12, 1e30}) {
        CAPTURE(scale);
        values expected = fixtures::normal(5000, 3, scale);
        values healthy = fixtures::noisy(expected, 1e-6 * scale, 4);
        CHECK(assay::compare(healthy, expected));
        CHECK(assay::compare(fixtures::to_bf16(healthy), expected));
        CHECK_FALSE(assay::compare(fixtures::rounded(healthy, 11), expected));
        CHECK(assay::compare(fixtures::rounded(healthy, 11), expected, {.precision = assay::dtype::tf32}));
        // After a ReLU, noise may leave a small value where the reference has an exact zero.
        for (values* side : {&expected, &healthy}) {
            for (float& value : *side) value = std::max(value, 0.0F);
        }
        expected[0] = 0;
        healthy[0] = static_cast<float>(1e-6 * scale);
        CHECK(assay::compare(healthy, expected));
    }
}

TEST_CASE("auto allows a sum of a million terms in another order") {
    const values terms = fixtures::normal(1'000'000, 5);
    float forwards = 0;
    double exact = 0;
    for (const float term : terms) {
        forwards += std::abs(term);
        exact += std::abs(term);
    }
    REQUIRE(forwards != static_cast<float>(exact));
    CHECK(assay::compare(values{forwards}, std::vector{exact}));
}

TEST_CASE("auto allows less error that is all in one direction than noise") {
    const values expected = fixtures::normal(5000, 9);
    values shrunk = expected;
    for (float& value : shrunk) value *= 0.97F;
    CHECK(assay::compare(fixtures::to_bf16(fixtures::noisy(expected, 0.03, 10)), expected));
    CHECK_CONTAINS(assay::compare(fixtures::to_bf16(shrunk), expected).message, "the common factor's error");
}

TEST_CASE("auto finds one bad element in millions") {
    const values pattern = fixtures::normal(10'000, 6);
    values expected;
    for (int i = 0; i < 200; ++i) expected.insert(expected.end(), pattern.begin(), pattern.end());
    values actual = expected;
    actual[1'234'567] += 1e-3F;
    CHECK(assay::compare(actual, expected).worst_index == assay::extents{1'234'567});
    CHECK_FALSE(assay::compare(actual, expected));
    actual[1'234'567] += 0.25F;
    CHECK_FALSE(assay::compare(fixtures::to_bf16(actual), expected));
}

TEST_CASE("a mask hides no error in the rest") {
    for (const float mask : {-1e4F, -65504.0F, -1e9F, -3.4e38F, 1e9F}) {
        CAPTURE(mask);
        const auto masked = [&](values scores) {
            for (std::size_t i = 2000; i < scores.size(); ++i) scores[i] = i % 10 == 0 ? scores[i] : mask;
            return scores;
        };
        const values scores = fixtures::normal(5000, 7);
        values one_wrong = masked(scores);
        one_wrong[5] += 0.01F;
        values unmasked_by_mistake = masked(scores);
        unmasked_by_mistake[4999] = 0;
        CHECK(assay::compare(masked(fixtures::noisy(scores, 1e-6, 8)), masked(scores)));
        CHECK_CONTAINS(assay::compare(masked(fixtures::noisy(scores, 1e-3, 8)), masked(scores)).message,
                       "beside the mask, rel_l2");
        CHECK_CONTAINS(assay::compare(one_wrong, masked(scores)).message, "worst at [5]");
        CHECK_FALSE(assay::compare(unmasked_by_mistake, masked(scores)));
        if (mask > -3e38F) CHECK(assay::compare(fixtures::to_bf16(masked(scores)), masked(scores)));
    }
}

TEST_CASE("a mask is found among large scores too") {
    for (const auto& [size, mask] : {std::pair{60.0, -1e4F}, std::pair{1e5, -1e9F}}) {
        CAPTURE(mask);
        values expected = fixtures::normal(5000, 11, size);
        values healthy = expected;
        values faulty = fixtures::noisy(expected, 0.2 * size, 12);
        for (std::size_t i = 3000; i < expected.size(); i += 2) expected[i] = healthy[i] = faulty[i] = mask;
        const auto result = assay::compare(fixtures::to_bf16(healthy), expected);
        CHECK(result);
        CHECK(result.statistics.unmasked.value_or(assay::error_statistics{}).count == 4000);
        CHECK_CONTAINS(assay::compare(fixtures::to_bf16(faulty), expected).message, "beside the mask, rel_l2");
    }
}

TEST_CASE("auto allows float16's coarse steps near zero, but not a tensor lost to underflow") {
    using half = assay::raw_bits<assay::dtype::f16>;
    const values expected{1.4F * 0x1p-24F, 2.7F * 0x1p-24F};
    CHECK(assay::compare(std::vector<half>{{1}, {3}}, expected));
    CHECK_FALSE(assay::compare(std::vector<half>{{9}, {3}}, expected));
    CHECK_FALSE(assay::compare(std::vector<half>{{0}, {0}}, values{1e-9F, 2e-9F}));
}

TEST_CASE("float32 inherits coarser error only as far as it was seen upstream") {
    using enum assay::dtype;
    chain run;
    SUBCASE("an fp8 tensor that agrees exactly loosens nothing") {
        REQUIRE(run.next(f8_e4m3, 0).passed);
        CHECK_FALSE(run.next(f32, 1e-3).passed);
    }
    SUBCASE("error that passed is allowed again, and named") {
        REQUIRE(run.next(bf16, 2e-3, "matmul").passed);
        CHECK_FALSE(run.next(f32, 3e-2).passed);
        const assay::judgement later = run.next(f32, 5e-3);
        CHECK(later.passed);
        CHECK_CONTAINS(later.limit_source, "upstream in matmul");
    }
    SUBCASE("error that failed loosens nothing") {
        REQUIRE_FALSE(run.next(bf16, 0.2).passed);
        CHECK_FALSE(run.next(f32, 1e-3).passed);
    }
    SUBCASE("one unlucky scalar is not taken for growth") {
        REQUIRE(run.next(bf16, values{1.04F}, values{1}).passed);
        CHECK_FALSE(run.next(f32, 0.1).passed);
        CHECK(run.next(f32, values{1.1F}, values{1}).passed);
    }
    SUBCASE("noise upstream excuses more noise, but no larger common factor") {
        REQUIRE(run.next(bf16, 0.02).passed);
        const values expected = fixtures::normal(1000, 3);
        values scaled = expected;
        for (float& value : scaled) value *= 1.05F;
        CHECK_FALSE(run.next(bf16, scaled, expected).passed);
        CHECK(run.next(bf16, 0.05).passed);
    }
    SUBCASE("error may grow with depth, but not without end") {
        double error = 1e-5;
        while (run.next(f32, error).passed && error < 1) error *= 1.5;
        CHECK(error > 5e-4);
        CHECK(error < 2e-3);
    }
}
