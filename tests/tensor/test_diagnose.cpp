#include <assay/tensor/compare.hpp>
#include <assay/tensor/elementwise_rules.hpp>

#include "fixtures.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <complex>
#include <functional>

namespace {

using floats = std::vector<float>;

assay::comparison compare_shaped(const floats& actual, const floats& expected, const assay::extents& shape) {
    return assay::compare(assay::tensor_view(actual, shape), assay::tensor_view(expected, shape));
}

std::string finding(const assay::comparison& result) { return result.cause + ": " + result.evidence; }

floats changed(floats values, const std::function<float(float, std::size_t)>& change) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = change(values[i], i);
    return values;
}

/// Swaps the last two axes of a stack of matrices.
floats transposed(const floats& values, std::size_t rows, std::size_t columns) {
    return changed(values, [&](float, std::size_t i) {
        const std::size_t within = i % (rows * columns);
        return values[i - within + within % rows * columns + within / rows];
    });
}

struct planted_fault {
    std::string cause;
    floats actual;
};

std::vector<planted_fault> plant_faults(const floats& healthy, std::size_t rows, std::size_t columns, float size,
                                        std::mt19937& random) {
    const auto row_of = [=](std::size_t i) { return i / columns % rows; };
    const std::size_t spot = random() % healthy.size();
    const float factor = std::array{-1.0F, 0.125F, 1.25F, 3.0F}[random() % 4];
    const std::size_t swapped = 1 + random() % (rows - 1);
    return {
        {"scale", changed(healthy, [&](float x, std::size_t) { return factor * x; })},
        {"offset", changed(healthy, [&](float x, std::size_t) { return x - 0.4F * size; })},
        {"layout", transposed(healthy, rows, columns)},
        {"shift", changed(healthy, [&](float, std::size_t i) { return i == 0 ? 0 : healthy[i - 1]; })},
        {"shift", changed(healthy, [&](float, std::size_t i) { return healthy[i - i % columns + (i + 1) % columns]; })},
        {"region", changed(healthy, [&](float x, std::size_t i) { return row_of(i) + 2 >= rows ? 0 : x; })},
        {"region", changed(healthy, [&](float x, std::size_t i) { return i % columns + 3 >= columns ? 0 : x; })},
        {"region", changed(healthy,
                           [&](float x, std::size_t i) {
                               return row_of(i) == 0         ? healthy[i + swapped * columns]
                                      : row_of(i) == swapped ? healthy[i - swapped * columns]
                                                             : x;
                           })},
        {"outliers", changed(healthy, [&](float x, std::size_t i) { return i == spot ? x + 4 * size : x; })},
        {"nonfinite", changed(healthy, [&](float x, std::size_t i) { return i == spot ? fixtures::nan : x; })},
        {"unknown", fixtures::normal(healthy.size(), static_cast<unsigned>(random()), size)},
        {"unknown", fixtures::noisy(healthy, 0.1 * size, static_cast<unsigned>(random()))},
    };
}

}  // namespace

TEST_CASE("each cause comes with its evidence") {
    const assay::extents shape{1, 16, 96};
    const floats expected = fixtures::normal(1536, 1);
    const floats healthy = fixtures::noisy(expected, 3e-7, 2);
    const auto after = [&](const std::function<float(float, std::size_t)>& change) {
        return finding(compare_shaped(changed(healthy, change), expected, shape));
    };
    CHECK(after([](float x, std::size_t) { return 1.25F * x; }) == "scale: actual is 1.25 x expected");
    CHECK(after([](float x, std::size_t) { return -x; }) == "scale: actual is -1 x expected");
    CHECK(after([](float x, std::size_t) { return x / 8; }) ==
          "scale: actual is 0.125 (1/8, or 1/sqrt(64)) x expected");
    CHECK(after([](float, std::size_t) { return 0.0F; }) == "scale: actual is all zeros: 0 x expected");
    CHECK(after([](float x, std::size_t) { return x + 0.31F; }) == "offset: actual is expected + 0.31");
    CHECK(after([](float x, std::size_t i) { return i >= 13 * 96 ? 0 : x; }) ==
          "region: only rows 13 to 15 are wrong; actual is all zero there");
    CHECK(after([](float x, std::size_t i) { return i % 32 == 31 ? 2 * x : x; }) ==
          "region: only every 32nd column from 31 to 95 is wrong");
    CHECK(after([](float x, std::size_t i) { return i >= 8 * 96 && i % 96 >= 64 ? 7 : x; }) ==
          "region: only columns 64 to 95 in rows 8 to 15 are wrong; actual is all 7 there");
    CHECK(after([](float x, std::size_t i) { return i == 100 ? x + 1 : x; }) ==
          "outliers: 1 element of 1,536 is wrong, at [0, 1, 4]");
    CHECK(after([](float x, std::size_t) { return fixtures::rounded(x, 8); }) ==
          "precision: the values are bfloat16 roundings of the expected ones");
    CHECK(after([&](float, std::size_t i) { return healthy[(i + 1535) % 1536]; }) ==
          "shift: same values, moved by one element towards the end");
    CHECK(after([&](float, std::size_t i) { return healthy[(i + 96 * 3) % 1536]; }) ==
          "shift: same values, moved by 3 elements towards the start of axis 1");
}

TEST_CASE("TF32 is told from float16 by values that float16 cannot hold") {
    const floats expected = fixtures::normal(500, 3, 1e6);
    CHECK(finding(assay::compare(fixtures::rounded(expected, 11), expected)) ==
          "precision: the values are TF32 roundings of the expected ones");
}

TEST_CASE("an infinity is traced to overflow only when the expected value is too large for the type") {
    using half = assay::raw_bits<assay::dtype::f16>;
    const std::vector<half> actual{{0x3C00}, {0x7C00}};
    CHECK(finding(assay::compare(actual, floats{1, 70000})) ==
          "nonfinite: actual has 1 NaN or inf and expected has 0; the first that differs is at [1], where the expected "
          "70000 overflows float16");
    CHECK_CONTAINS(assay::compare(actual, floats{1, 2}).evidence, "2 fits float16");
}

TEST_CASE("a matrix that is NaN on both sides is not put down to its layout") {
    const floats values(128, fixtures::nan);
    const assay::tensor_view matrix(values, {8, 16});
    CHECK(finding(assay::compare(matrix, matrix)) ==
          "nonfinite: all of both sides is NaN, which shows nothing about either");
}

TEST_CASE("another axis order is found, also when the shapes differ") {
    const floats nchw = fixtures::normal(2 * 3 * 4 * 5, 4);
    const assay::tensor_view expected(nchw, {2, 3, 4, 5});
    CHECK(finding(assay::compare(assay::tensor_view(nchw, {2, 4, 5, 3}, {60, 5, 1, 20}), expected)) ==
          "layout: same values, axes in the order [0, 2, 3, 1] (NHWC for NCHW)");
    CHECK(finding(assay::compare(assay::tensor_view(nchw, {2, 3, 5, 4}, {60, 20, 1, 5}), expected)) ==
          "layout: same values, last two axes swapped");
    CHECK(finding(assay::compare(nchw, expected)) == "layout: same values in the same order, under another shape");
    CHECK(finding(assay::compare(assay::tensor_view(nchw, {2, 3, 4, 5}, {60, 20, 1, 4}), expected)) ==
          "layout: same values, read as if stored with the last two axes swapped");
    CHECK(assay::compare(fixtures::normal(120, 5), expected).cause == "unknown");
}

TEST_CASE("causes are found beside a mask") {
    for (const float mask : {-1e9F, -fixtures::inf}) {
        CAPTURE(mask);
        const floats scores = fixtures::normal(256, 6);
        const auto masked = [&](const floats& values) {
            return changed(values, [&](float x, std::size_t i) { return i % 16 > i / 16 ? mask : x; });
        };
        const floats expected = masked(scores);
        const auto cause = [&](const floats& actual) { return compare_shaped(actual, expected, {16, 16}).cause; };
        CHECK(cause(masked(changed(scores, [](float x, std::size_t) { return 1.001F * x; }))) == "scale");
        CHECK(cause(transposed(expected, 16, 16)) == "layout");
        CHECK(cause(changed(expected, [](float x, std::size_t i) { return i >= 13 * 16 ? 0 : x; })) == "region");
        CHECK(cause(masked(fixtures::normal(256, 7))) == "unknown");
    }
}

TEST_CASE("a mask that was left out is named") {
    const floats scores = fixtures::normal(256, 6);
    const floats expected = changed(scores, [](float x, std::size_t i) { return i % 16 > i / 16 ? -1e9F : x; });
    CHECK(finding(compare_shaped(scores, expected, {16, 16})) == "region: only masked positions are wrong, 120 of 120");
}

TEST_CASE("an output that was hardly begun is a region") {
    const floats expected = fixtures::normal(3000, 9);
    const floats actual = changed(expected, [](float x, std::size_t i) { return i < 32 ? x : 0; });
    CHECK(finding(compare_shaped(actual, expected, {30, 100})) ==
          "region: only elements 32 to 2999 are wrong, counting in row-major order; actual is all zero there");
}

TEST_CASE("a region is found where most values are zero, or far below the largest") {
    const floats sparse = changed(fixtures::normal(8000, 10), [](float x, std::size_t) { return x > 1.7F ? x : 0; });
    const floats heavy = changed(fixtures::normal(8000, 11), [](float x, std::size_t) { return std::exp(1.5F * x); });
    for (const floats& expected : {sparse, heavy}) {
        const auto cut = fixtures::to_bf16(changed(expected, [](float x, std::size_t i) { return i < 6000 ? x : 0; }));
        CHECK(finding(assay::compare(assay::tensor_view(cut, {40, 200}), assay::tensor_view(expected, {40, 200}))) ==
              "region: only rows 30 to 39 are wrong; actual is all zero there");
    }
}

TEST_CASE("unrelated sparse tensors get no cause") {
    const auto sparse = [](unsigned seed) {
        return changed(fixtures::normal(8000, seed), [](float x, std::size_t) { return x > 2.3F ? x : 0; });
    };
    CHECK(assay::compare(sparse(12), sparse(13)).cause == "unknown");
    const floats noise = fixtures::normal(8000, 15, 1e-4);
    const floats noisy = changed(sparse(12), [&](float x, std::size_t i) { return x * (1 + noise[i]); });
    CHECK(assay::compare(noisy, sparse(12)).cause == "unknown");
    floats early(96);
    floats late(96);
    early[5] = 1;
    early[7] = 2;
    late[88] = 3;
    late[93] = 4;
    CHECK(assay::compare(early, late).cause == "unknown");
}

TEST_CASE("outliers that a flipped gate would leave are pointed out") {
    floats expected = fixtures::normal(1000, 14);
    floats actual = expected;
    actual[10] = expected[500] = 0;
    CHECK(finding(assay::compare(actual, expected)) ==
          "outliers: 2 elements of 1,000 are wrong, at [10], [500]; each is zero on one side");
}

TEST_CASE("a guess from the sample is dropped when one element elsewhere refutes it") {
    const floats expected = fixtures::normal(100'000, 8);
    floats actual = changed(expected, [](float x, std::size_t) { return 2 * x; });
    REQUIRE(assay::compare(actual, expected).cause == "scale");
    actual[1000] += 1;
    CHECK(assay::compare(actual, expected).cause == "unknown");
}

TEST_CASE("too few elements to show a pattern get no cause") {
    CHECK(assay::compare(floats{3}, floats{2}).cause == "unknown");
    CHECK(assay::compare(floats{2, 4}, floats{1, 2}).cause == "unknown");
}

TEST_CASE("integers and complex numbers are diagnosed too") {
    CHECK(finding(assay::compare(std::vector{4, 9, 2, 7, 1}, std::vector{3, 8, 1, 6, 0})) ==
          "offset: actual is expected + 1");
    CHECK(finding(assay::compare(std::vector{3, 8, 5, 6, 0}, std::vector{3, 8, 1, 6, 0})) ==
          "outliers: 1 element of 5 is wrong, at [2]");
    using complexes = std::vector<std::complex<float>>;
    CHECK(assay::compare(complexes{{2, 4}, {-6, 1}, {0, 2}}, complexes{{1, 2}, {-3, 0.5}, {0, 1}}).cause == "scale");
    CHECK(
        assay::compare(complexes{{2, 9}, {-6, 1}, {8, 5}, {4, -3}}, complexes{{1, 2}, {-3, 7}, {4, 1}, {2, 2}}).cause ==
        "unknown");
}

TEST_CASE("a user's diagnosis goes before the built-in ones, which take over when it has no answer") {
    const auto stale = [](const assay::failed_pair& pair) -> std::optional<assay::diagnosis> {
        std::array<double, 1> first{};
        pair.actual.read(0, first);
        return first[0] == 42 ? std::optional(assay::diagnosis{"stale", "the fill value is still there"})
                              : std::nullopt;
    };
    static_assert(assay::diagnosis_policy<decltype(stale)>);
    CHECK(assay::compare(floats{42, 84, 126, 168}, floats{1, 2, 3, 4}, {.diagnoses = {stale}}).cause == "stale");
    CHECK(assay::compare(floats{2, 4, 6, 8}, floats{1, 2, 3, 4}, {.diagnoses = {stale}}).cause == "scale");
}

TEST_CASE("plain noise gets no cause, however close to the limit") {
    for (unsigned seed = 0; seed < 200; ++seed) {
        const floats expected = fixtures::normal(8U << seed % 9, seed);
        const auto result =
            assay::compare(fixtures::noisy(expected, 5e-5 * std::pow(1.03, seed), seed + 1000), expected);
        INFO(seed, result);
        CHECK(result.cause == (result ? "" : "unknown"));
    }
}

TEST_CASE("planted faults get their cause, over shapes, scales and types") {
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::mt19937 random(seed);
        const std::size_t stack = 1 + random() % 3;
        const std::size_t rows = 8 + random() % 40;
        const std::size_t columns = 12 + random() % 60;
        const float size = std::array{1e-20F, 0.02F, 1.0F, 3e12F}[random() % 4];
        const bool narrow = seed % 2 == 1;
        const floats expected = fixtures::normal(stack * rows * columns, seed + 100, size);
        const floats healthy = fixtures::noisy(expected, (narrow ? 8e-3 : 5e-7) * size, seed + 200);
        const assay::tensor_view reference(expected, {stack, rows, columns});
        for (const planted_fault& fault : plant_faults(healthy, rows, columns, size, random)) {
            const auto halves = fixtures::to_bf16(fault.actual);
            const auto result = narrow ? assay::compare(assay::tensor_view(halves, reference.shape()), reference)
                                       : assay::compare(assay::tensor_view(fault.actual, reference.shape()), reference);
            INFO("seed ", seed, ": ", result);
            CHECK(result.cause == fault.cause);
        }
    }
}
