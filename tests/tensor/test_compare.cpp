#include <assay/dump/capture.hpp>
#include <assay/dump/capture_layout.hpp>
#include <assay/tensor/compare.hpp>
#include <assay/tensor/elementwise_rules.hpp>

#include "fixtures.hpp"
#include "support/support.hpp"

#include <array>
#include <complex>
#include <span>
#include <sstream>

namespace {

struct fixed_point {
    std::int16_t raw;
};

struct flip_counter {
    std::uint64_t flips = 0;
    std::uint64_t last_flip = 0;

    void add(const assay::tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) {
            if (next.actual[i] * next.expected[i] < 0) merge({1, next.offset + i});
        }
    }
    void merge(const flip_counter& later) {
        flips += later.flips;
        if (later.flips != 0) last_flip = later.last_flip;
    }
};

/// The element that these bits stand for, read through a view.
template <assay::dtype Type>
double decoded(unsigned bits) {
    using raw = assay::raw_bits<Type>;
    const std::array<raw, 1> one{{{static_cast<decltype(raw::bits)>(bits)}}};
    std::array<double, 1> read{};
    assay::tensor(assay::tensor_view(one)).read(0, read);
    return read[0];
}

}  // namespace

template <>
struct assay::element_traits<fixed_point> {
    static constexpr assay::dtype type = assay::dtype::bf16;
    static double to_double(const fixed_point& number) { return number.raw / 256.0; }
};

TEST_CASE("a number type that converts itself is captured with its values and its precision") {
    const support::scratch_folder scratch;
    assay::capture(scratch.path()).add("x", std::array{fixed_point{256}, fixed_point{-128}});
    const assay::dump_entry entry = assay::capture_layout::parts(scratch.path()).at(0).list().entries.at(0);
    CHECK(assay::compare(entry.read(), std::array{1.0, -0.5}, assay::exact_rule()));
    CHECK(entry.computed_as == assay::dtype::bf16);
}

TEST_CASE("a comparison converts to bool and prints its worst element") {
    const std::vector<float> expected{1, 2, 3, 4, 5, 6};
    CHECK(assay::compare(expected, expected));
    const std::array<double, 6> actual{1, 2, 3, 4, 5.5, 6};
    const auto result = assay::compare(assay::tensor_view(actual, {2, 3}), assay::tensor_view(expected, {2, 3}));
    CHECK_FALSE(result);
    CHECK(result.worst_index == assay::extents{1, 1});
    std::ostringstream printed;
    printed << result;
    // 0.5 / sqrt(91) = 0.0524, and 2048 * 2^-24 = 0.000122.
    CHECK(
        printed.str() ==
        "tensors differ (float64 against float32 [2, 3]): rel_l2 0.0524 is over its limit 0.000122 (float32 rounding)\n"
        "  worst at [1, 1]: actual 5.5, expected 5\n"
        "  cause: outliers: 1 element of 6 is wrong, at [1, 1]");
}

TEST_CASE("views show padded, column-major, reversed and broadcast data without a copy") {
    const std::vector<int> plain{1, 2, 3, 4, 5, 6};
    const assay::tensor_view expected(plain, {2, 3});
    const int padded[] = {1, 2, 3, -99, 4, 5, 6};
    const std::vector<int> by_column{1, 4, 2, 5, 3, 6};
    const std::vector<int> backwards{6, 5, 4, 3, 2, 1};
    CHECK(assay::compare(assay::tensor_view(padded, {2, 3}, {4, 1}), expected));
    CHECK(assay::compare(assay::tensor_view(by_column.data(), {2, 3}, {1, 2}), expected));
    CHECK(assay::compare(assay::tensor_view(&backwards.back(), {2, 3}, {-3, -1}), expected));
    CHECK(
        assay::compare(assay::tensor_view(plain, {2, 2}, {0, 1}), assay::tensor_view(std::array{1, 2, 1, 2}, {2, 2})));
    CHECK(assay::compare(std::span(plain).first(3), std::span(padded).first(3)));
    CHECK_FALSE(assay::compare(assay::tensor_view(by_column, {2, 3}), expected));
}

TEST_CASE("a view that does not fit its range is refused") {
    const std::vector<float> six(6);
    CHECK_CONTAINS(support::error_of([&] { assay::tensor_view(six, {2, 2}); }), "do not fit a range of 6 elements");
    CHECK_CONTAINS(support::error_of([&] { assay::tensor_view(six, {2, 3}, {4, 1}); }), "do not fit");
    CHECK_CONTAINS(support::error_of([&] { assay::tensor_view(six.data(), {2, 3}, {1}); }), "one stride for each axis");
    CHECK_CONTAINS(support::error_of([&] { assay::tensor_view(six.data(), {-1}); }),
                   "no tensor can have the shape [-1]");
}

TEST_CASE("scalars and empty tensors compare, and other shapes fail") {
    const float one = 1;
    const float nine = 9;
    CHECK(assay::compare(assay::tensor_view(&one, {}), assay::tensor_view(&one, {})));
    CHECK_FALSE(assay::compare(assay::tensor_view(&one, {}), assay::tensor_view(&nine, {})));
    CHECK(assay::compare(assay::tensor_view(&one, {0, 3}), assay::tensor_view(&nine, {0, 3})));
    CHECK_CONTAINS(assay::compare(assay::tensor_view(&one, {0, 3}), assay::tensor_view(&one, {3, 0})).message,
                   "shapes differ");
    CHECK_CONTAINS(assay::compare(assay::tensor_view(&one, {1}), assay::tensor_view(&one, {})).message,
                   "shapes differ: actual [1], expected []");
}

TEST_CASE("integers are exact: no wrapping, and no rounding beyond 2^53") {
    CHECK(assay::compare(std::vector<std::uint8_t>{10, 10}, std::vector<std::uint8_t>{9, 14}).statistics.max_abs_err ==
          4);
    CHECK(assay::compare(std::vector<std::int8_t>{127}, std::vector<std::int8_t>{-128}).statistics.max_abs_err == 255);
    constexpr std::int64_t big = std::int64_t{1} << 53;
    const auto near_miss = assay::compare(std::vector{-big - 1}, std::vector{-big});
    CHECK(near_miss.statistics.max_abs_err == 1);
    CHECK_CONTAINS(near_miss.message, "actual -9007199254740993, expected -9007199254740992");
    constexpr std::uint64_t top = ~std::uint64_t{0};
    CHECK_CONTAINS(assay::compare(std::vector{top}, std::vector{top - 1}).message,
                   "actual 18446744073709551615, expected 18446744073709551614");
    CHECK_FALSE(assay::compare(std::vector{top}, std::vector<std::int64_t>{-1}));
    CHECK_FALSE(assay::compare(std::vector{big + 1}, std::vector{0x1p53}, assay::exact_rule()));
    CHECK(assay::compare(std::array{true, false}, std::vector<std::int64_t>{1, 0}));
}

TEST_CASE("complex numbers differ by the modulus of their difference") {
    const auto result =
        assay::compare(std::vector<std::complex<float>>{{4, -3}}, std::vector<std::complex<double>>{{1, 1}});
    CHECK(result.statistics.max_abs_err == 5);
    CHECK(result.statistics.actual.l2norm == 5);
    CHECK_CONTAINS(result.message, "actual 4-3j, expected 1+1j");
}

TEST_CASE("narrow floats decode as their specifications say") {
    using enum assay::dtype;
    CHECK(decoded<f16>(0x3C00) == 1);
    CHECK(decoded<f16>(0x8001) == -0x1p-24);
    CHECK(decoded<f16>(0x7BFF) == 65504);
    CHECK(decoded<f16>(0xFC00) == -fixtures::inf);
    CHECK(std::isnan(decoded<f16>(0x7C01)));
    CHECK(decoded<bf16>(0x4040) == 3);
    CHECK(decoded<f8_e4m3>(0x7E) == 448);
    CHECK(decoded<f8_e4m3>(0x78) == 256);
    CHECK(decoded<f8_e4m3>(0x01) == 0x1p-9);
    CHECK(std::isnan(decoded<f8_e4m3>(0xFF)));
    CHECK(decoded<f8_e5m2>(0x7B) == 57344);
    CHECK(decoded<f8_e5m2>(0x7C) == fixtures::inf);
    CHECK(std::isnan(decoded<f8_e5m2>(0x7D)));
    CHECK(decoded<f8_e4m3fnuz>(0x7F) == 240);
    CHECK(decoded<f8_e5m2fnuz>(0xFF) == -57344);
    CHECK(std::isnan(decoded<f8_e5m2fnuz>(0x80)));
    CHECK(decoded<f8_e8m0>(0x80) == 2);
    CHECK(decoded<f8_e8m0>(0x00) == 0x1p-127);
}

TEST_CASE("a user's number type compares through its trait") {
    const std::vector<fixed_point> actual{{256}, {-128}, {85}};
    CHECK(assay::compare(actual, std::vector{1.0, -0.5, 1.0 / 3}));
    CHECK_FALSE(assay::compare(actual, std::vector{1.0, 0.5, 1.0 / 3}));
}

TEST_CASE("a user's metric joins the pass, over chunks and threads, with true offsets") {
    const std::vector<float> expected(2'200'000, 1);
    std::vector<float> actual = expected;
    actual[5] = actual[1'500'000] = actual[2'199'999] = -1;
    flip_counter counted;
    const auto result = assay::compare(actual, expected, assay::auto_rule(), {.threads = 3}, counted);
    CHECK(counted.flips == 3);
    CHECK(counted.last_flip == 2'199'999);
    CHECK(result.worst_index == assay::extents{5});
}

TEST_CASE("non-finite values must agree in place, kind and sign") {
    using fixtures::inf;
    using fixtures::nan;
    const auto passes = [](const std::vector<float>& actual, const std::vector<float>& expected) {
        const bool by_default = assay::compare(actual, expected).passed;
        CHECK(assay::compare(actual, expected, assay::elementwise_rule{1e9, 1e9}).passed == by_default);
        return by_default;
    };
    CHECK(passes({nan, -inf, 1}, {-nan, -inf, 1}));
    CHECK_FALSE(passes({inf, 1}, {-inf, 1}));
    CHECK_FALSE(passes({nan, 1}, {inf, 1}));
    CHECK_FALSE(passes({nan, 1}, {1, nan}));
    CHECK_FALSE(assay::compare(std::vector{nan, nan}, std::vector{nan, nan}));
    CHECK(assay::compare(std::vector{nan, nan}, std::vector{nan, nan}, assay::exact_rule()));
}
