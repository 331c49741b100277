#include <assay/tensor/compare.hpp>
#include <assay/tensor/elementwise_rules.hpp>

#include "fixtures.hpp"
#include "support/support.hpp"

namespace {

std::vector<float> with_error(std::vector<float> values, float error, unsigned seed) {
    const std::vector<float> disturbance = fixtures::normal(values.size(), seed);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += error * disturbance[i];
    return values;
}

TEST_CASE("a control sets the limit of two tensors, unless it would allow anything") {
    const std::vector<float> exact = fixtures::normal(4096, 1);
    const auto judged = [&](float error, float error_of_control) {
        const std::vector<float> control = with_error(exact, error_of_control, 2);
        return assay::compare(with_error(exact, error, 3), exact, {.controls = {assay::tensor_of(control)}});
    };
    CHECK(judged(2e-3F, 1e-3F).passed);
    CHECK_FALSE(judged(1e-2F, 1e-3F).passed);
    CHECK_FALSE(judged(2e-5F, 2e-6F).passed);
    CHECK(judged(1e-3F, 1).judgement.reason.starts_with("a control is itself off"));
    CHECK(judged(1e-6F, 0).message.ends_with("a control equals the reference, so it shows no noise"));
}

TEST_CASE("a control's noise is the error that compare finds in it, whatever the size and the values") {
    for (const std::size_t size : {std::size_t{700}, std::size_t{2'200'000}}) {
        for (const float odd : {1.0F, -1e9F, fixtures::inf}) {
            std::vector<float> exact = fixtures::normal(size, 1);
            std::vector<float> control = with_error(exact, 1e-3F, 2);
            exact[5] = control[5] = odd;
            const assay::tensor_statistics alone = assay::compare(control, exact).statistics;
            const auto judged = assay::compare(control, exact, {.controls = {assay::tensor_of(control)}});
            const double noise = alone.unmasked ? alone.unmasked->rel_l2 : alone.rel_l2;
            CHECK(judged.judgement.rel_l2_limit.value_or(0) / noise == doctest::Approx(4).epsilon(1e-4));
        }
    }
}

TEST_CASE("a mask of float16's lowest value agrees with one of float32's, position by position") {
    std::vector<float> expected(4096);
    std::vector<assay::raw_bits<assay::dtype::f16>> bits(expected.size());
    for (std::size_t i = 0; i < expected.size(); i += 2) {
        expected[i] = std::numeric_limits<float>::lowest();
        bits[i] = {0xFBFF};
    }
    const auto agrees = [&] {
        return assay::compare(assay::tensor_view(bits, {64, 64}), assay::tensor_view(expected, {64, 64})).passed;
    };
    CHECK(agrees());
    bits[2] = {0};
    CHECK_FALSE(agrees());
    bits[2] = bits[3] = {0xFBFF};
    CHECK_FALSE(agrees());
}

TEST_CASE("the error of rows is that of the definition, however they lie across blocks and chunks") {
    for (const std::size_t width : {std::size_t{17}, std::size_t{1500}, std::size_t{1'100'000}}) {
        const std::size_t rows = 2'200'000 / width;
        // Each row's norm is √width, but for the first, which is far larger. One row is off by 0.5 throughout.
        std::vector<float> expected(rows * width, 1);
        std::fill_n(expected.begin(), width, rows > 2 ? 1000.0F : 1.0F);
        std::vector<float> actual = expected;
        const std::size_t wrong = (1 << 20) / width;
        std::fill_n(actual.begin() + static_cast<std::ptrdiff_t>(wrong * width), width, 1.5F);

        const auto measured =
            assay::compare(assay::tensor_view(actual, {rows, width}), assay::tensor_view(expected, {rows, width}),
                           assay::elementwise_rule{1, 1});
        const assay::row_statistics found = measured.statistics.rows.value_or(assay::row_statistics{});
        CHECK(found.worst_index == wrong);
        CHECK(found.worst == doctest::Approx(0.5));
        CHECK(found.typical == doctest::Approx(0.5 / std::sqrt(static_cast<double>(rows))));
    }
}

}  // namespace
