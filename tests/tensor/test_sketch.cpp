// Sketches against whole tensors, through the same compare(). The expected figures are worked out from the elements.
#include <assay/dump/detail/fingerprint/kept_tensor.hpp>
#include <assay/tensor/compare.hpp>
#include <assay/tensor/elementwise_rules.hpp>

#include <support/support.hpp>

#include <algorithm>
#include <complex>
#include <functional>
#include <limits>
#include <random>

namespace sketch_tests {

using floats = std::vector<float>;
using fault = std::function<void(floats&, std::mt19937&)>;

constexpr std::size_t rows = 96;
constexpr std::size_t columns = 128;
constexpr float inf = std::numeric_limits<float>::infinity();

floats drawn(unsigned seed, std::size_t count = rows * columns) {
    std::mt19937 draw(seed);
    floats values(count);
    for (float& each : values) each = static_cast<float>(draw()) * 0x1p-31F - 1;
    return values;
}

template <class Number>
assay::tensor matrix(const std::vector<Number>& values) {
    return {values, {values.size() / columns, columns}};
}

template <class Number>
assay::tensor sketched(const std::vector<Number>& values) {
    return assay::detail::kept_of(matrix(values)).values;
}

template <class Number>
assay::comparison by_sketch(const std::vector<Number>& actual, const std::vector<Number>& expected,
                            const assay::compare_options& options = {}) {
    return assay::compare(matrix(actual), sketched(expected), options);
}

floats changed(floats values, const std::function<float(float)>& change) {
    std::transform(values.begin(), values.end(), values.begin(), change);
    return values;
}

/// Of a hundred. With `has_huge_value`, the sketch has two bands, and so half the sums.
int good_estimates(const fault& spoil, bool has_huge_value) {
    int good = 0;
    std::mt19937 draw(7);
    floats expected = drawn(1);
    if (has_huge_value) expected[5] = 9000;
    for (int trial = 0; trial < 100; ++trial) {
        std::rotate(expected.begin() + 6, expected.begin() + 37, expected.end());
        floats actual = expected;
        spoil(actual, draw);
        double errors = 0;
        double squares = 0;
        for (std::size_t i = 0; i < actual.size(); ++i) {
            const double error = double{actual[i]} - double{expected[i]};
            errors += error * error;
            squares += double{expected[i]} * double{expected[i]};
        }
        const double estimate = by_sketch(actual, expected).statistics.rel_l2;
        good += std::abs(estimate / std::sqrt(errors / squares) - 1) <= 0.25 ? 1 : 0;
    }
    return good;
}

void add_every(floats& values, std::size_t period, std::size_t first) {
    for (std::size_t i = first; i < values.size(); i += period) values[i] += 0.01F;
}

TEST_CASE("rel_l2 is estimated within 25% in 99 cases of 100, whatever the error's pattern") {
    const std::vector<std::pair<std::string, fault>> faults{
        {"noise",
         [](floats& x, std::mt19937& draw) {
             for (float& each : x) each += static_cast<float>(draw()) * 0x1p-40F - 0x1p-9F;
         }},
        {"one element", [](floats& x, std::mt19937& draw) { x[draw() % x.size()] += 0.125F; }},
        {"swapped rows",
         [](floats& x, std::mt19937& draw) {
             const auto row = [&](std::size_t index) { return x.data() + index * columns; };
             const std::size_t first = 1 + draw() % (rows / 2);
             std::swap_ranges(row(first), row(first + 1), row(first + 1 + draw() % (rows / 2 - 1)));
         }},
        {"a transpose",
         [](floats& x, std::mt19937&) {
             const floats old = x;
             for (std::size_t i = 0; i < x.size(); ++i) x[i % columns * rows + i / columns] = old[i];
         }},
        {"a shift",
         [](floats& x, std::mt19937& draw) {
             std::rotate(x.data() + 6, x.data() + 7 + draw() % 512, x.data() + x.size());
         }},
        {"any period", [](floats& x, std::mt19937& draw) { add_every(x, 1 + draw() % 1500, draw() % 8); }},
        {"a power of two as period",
         [](floats& x, std::mt19937& draw) { add_every(x, std::size_t{1} << draw() % 12, draw() % 256); }},
    };
    for (const auto& [name, spoil] : faults) {
        const std::string& shown = name;
        CHECK_MESSAGE(good_estimates(spoil, false) >= 99, shown);
        CHECK_MESSAGE(good_estimates(spoil, true) >= 99, shown, ", beside a huge value");
    }
}

TEST_CASE("a sketch has the same bytes on every vector path and for any threads") {
    floats values = drawn(2, 2100 * 1001);
    values[3000] = -1e9F;
    values[1'500'000] = -inf;
    const assay::tensor whole(values, {2100, 1001});
    const auto bytes_by = [&](const assay::detail::kernel_set& kernels, std::size_t count) {
        assay::detail::thread_pool threads(count);
        return assay::detail::kept_of(whole, {&threads, &kernels}).bytes;
    };
    const std::string plain = bytes_by({"scalar"}, 1);
    CHECK(plain.size() <= 4096);
#if defined(ASSAY_DETAIL_VECTORS)
    // The widest vectors, also where the processor has none.
    CHECK((bytes_by({.name = "wide", .add_to_sketch = assay::detail::sketch_kernel::run<64>}, 1) == plain));
#endif
    for (const assay::detail::kernel_set& kernels : assay::detail::usable_kernels())
        CHECK_MESSAGE((bytes_by(kernels, 3) == plain), std::string(kernels.name));
}

TEST_CASE("a tensor of up to 4 KiB is kept whole, and none takes more") {
    const floats values = drawn(3, 1024);
    CHECK(assay::compare(matrix(values), sketched(values), assay::exact_rule()));
    floats in_all_bands = drawn(3, 1024 + columns);
    in_all_bands[1] = 1e5F;
    in_all_bands[2] = 1e30F;
    CHECK(assay::detail::kept_of(matrix(in_all_bands)).bytes.size() <= 4096);
    CHECK_CONTAINS(support::error_of([&] {
                       return assay::compare(matrix(in_all_bands), sketched(in_all_bands), assay::exact_rule());
                   }),
                   "only the rule auto");
}

TEST_CASE("rounding passes against a sketch, on either side") {
    const floats expected = drawn(4);
    const floats actual = changed(expected, [](float x) { return std::nextafter(x, 0.0F); });
    CHECK_CONTAINS(by_sketch(actual, expected).message, "estimated from a fingerprint");
    CHECK(by_sketch(actual, expected));
    CHECK(assay::compare(sketched(actual), matrix(expected)));
    CHECK(assay::compare(sketched(actual), sketched(expected)));
    CHECK(by_sketch(expected, expected).statistics.rel_l2 == 0);
    CHECK(assay::compare(matrix(std::vector<double>(expected.begin(), expected.end())), sketched(expected))
              .statistics.rel_l2 == 0);
}

TEST_CASE("NaNs, infinities, shapes and integers are judged exactly") {
    floats expected = drawn(5);
    expected[10] = expected[11] = expected[12] = 0;
    expected[20] = -inf;
    floats actual = expected;
    CHECK(by_sketch(actual, expected));
    SUBCASE("a NaN in place of a zero") { actual[10] = std::nanf(""); }
    SUBCASE("an infinity that has moved") { std::swap(actual[11], actual[20]); }
    SUBCASE("an infinity of the other sign") { actual[20] = inf; }
    CHECK(by_sketch(actual, expected).cause == "nonfinite");

    CHECK_CONTAINS(assay::compare(assay::tensor(expected, {columns, rows}), sketched(expected)).message,
                   "shapes differ");
    const floats all_nan(rows * columns, std::nanf(""));
    CHECK_FALSE(by_sketch(all_nan, all_nan));

    std::vector<std::int64_t> ids(rows * columns, std::int64_t{1} << 60);
    const assay::tensor stored = sketched(ids);
    CHECK(assay::compare(matrix(ids), stored));
    ++ids[77];  // No double tells these two apart.
    CHECK_CONTAINS(assay::compare(matrix(ids), stored).message, "exact values differ");
    CHECK(assay::compare(matrix(std::vector<std::int16_t>(rows * columns, -3)),
                         sketched(std::vector<std::int64_t>(rows * columns, -3))));
}

TEST_CASE("a mask hides nothing") {
    for (const auto& [mask, size] :
         {std::pair(-1e4F, 1.0F), {-1e9F, 1.0F}, {-1e9F, 3e4F}, {std::numeric_limits<float>::lowest(), 1.0F}}) {
        const float shown = mask;
        const float factor = size;
        INFO(shown, " over values of ", factor);
        floats expected = changed(drawn(6), [&](float x) { return x * factor; });
        for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i % columns > i / columns ? mask : expected[i];
        const floats rounded = changed(expected, [](float x) { return std::nextafter(x, 0.0F); });
        CHECK(by_sketch(rounded, expected));
        const floats scaled = changed(expected, [&](float x) { return x == shown ? x : 1.01F * x; });
        CHECK(by_sketch(scaled, expected).evidence == "actual is 1.01 x expected");
        floats unmasked = expected;
        unmasked[1] = 0;
        CHECK_CONTAINS(by_sketch(unmasked, expected, {.precision = assay::dtype::bf16}).message,
                       "the mask, or another huge value");
    }
}

TEST_CASE("huge values in some rows do not hide the other rows") {
    for (const std::size_t period : {rows, std::size_t{32}, std::size_t{6}}) {
        const auto with_huge_values = [&](floats values) {
            for (std::size_t at = 0; at < values.size(); at += period * columns) values[at + 3] = values[at + 9] = 7000;
            return values;
        };
        const floats plain = drawn(7, 10 * rows * columns);
        const floats expected = with_huge_values(plain);
        const assay::compare_options narrow{.precision = assay::dtype::bf16};
        INFO("in one row of ", period);
        CHECK(by_sketch(changed(expected, [](float x) { return x + x * std::sin(1e4F * x) / 200; }), expected, narrow));
        for (const floats& wrong : {drawn(8, plain.size()), changed(plain, [](float x) { return 0.7F * x; })})
            CHECK_CONTAINS(by_sketch(with_huge_values(wrong), expected, narrow).message, "the typical row's rel_l2");
    }
}

TEST_CASE("a huge row does not hide that all others are zero") {
    floats expected = drawn(13);
    expected[3] = 7000;
    floats sparse = expected;
    std::fill(sparse.begin() + columns, sparse.end(), 0.0F);
    const assay::compare_options narrow{.precision = assay::dtype::bf16};
    CHECK_CONTAINS(by_sketch(sparse, expected, narrow).message, "the typical row's rel_l2");
    CHECK_FALSE(assay::compare(sketched(sparse), sketched(expected), narrow));

    CHECK(by_sketch(changed(sparse, [](float x) { return std::nextafter(x, 0.0F); }), sparse));
    CHECK(by_sketch(changed(sparse, [](float x) { return 2 * x; }), sparse).cause == "scale");
}

TEST_CASE("of whole tensors, a huge row hides no other even beside a mask") {
    floats expected = drawn(12);
    for (std::size_t i = 0; i < expected.size(); ++i)
        expected[i] = i % columns == 31 ? -1e9F : i / columns == 3 ? 1000 * expected[i] : expected[i];
    const assay::compare_options narrow{.precision = assay::dtype::bf16};
    CHECK(assay::compare(matrix(changed(expected, [](float x) { return x + x * std::sin(1e4F * x) / 200; })),
                         matrix(expected), narrow));
    const floats negated = changed(expected, [](float x) { return std::abs(x) < 1 ? -x : x; });
    CHECK_CONTAINS(assay::compare(matrix(negated), matrix(expected), narrow).message, "the typical row's rel_l2");
}

TEST_CASE("extreme doubles and imaginary parts count") {
    for (const double size : {1e-200, 1e200, 1e308}) {
        const floats values = drawn(9);
        std::vector<double> expected(values.begin(), values.end());
        for (double& each : expected) each *= size;
        std::vector<double> actual = expected;
        CHECK(by_sketch(actual, expected));
        actual[500] = -actual[500];
        CHECK_MESSAGE(!by_sketch(actual, expected), size);
    }
    const std::vector<std::complex<float>> expected(rows * columns, {3, 4});
    std::vector<std::complex<float>> actual = expected;
    CHECK(by_sketch(actual, expected));
    actual.assign(actual.size(), {3, -4});
    CHECK(by_sketch(actual, expected).cause == "unknown");
    std::vector<std::complex<float>> other = actual;
    actual[9] = {1, inf};
    other[9] = {1, -inf};
    CHECK(by_sketch(actual, other).cause == "nonfinite");
}

TEST_CASE("a sketch names only the causes that it proves") {
    const floats expected = drawn(10);
    const auto evidence_of = [&](const floats& actual) { return by_sketch(actual, expected).evidence; };
    CHECK(evidence_of(changed(expected, [](float x) { return x / 8; })) ==
          "actual is 0.125 (1/8, or 1/sqrt(64)) x expected");
    CHECK(evidence_of(changed(expected, [](float x) { return -x; })) == "actual is -1 x expected");
    CHECK(evidence_of(changed(expected, [](float x) { return x + 0.25F; })) == "actual is expected + 0.25");
    CHECK(by_sketch(floats(expected.rbegin(), expected.rend()), expected).cause == "order");
    floats spiked = expected;
    spiked[100] += 5;
    spiked[9000] -= 3;
    CHECK_CONTAINS(evidence_of(spiked), "about 2 elements");
    CHECK(by_sketch(changed(expected, [](float x) { return x + x * x * x / 10; }), expected).cause == "unknown");
    CHECK(by_sketch(drawn(11), expected).cause == "unknown");
}

}  // namespace sketch_tests
