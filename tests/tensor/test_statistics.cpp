#include <assay/tensor/compare.hpp>
#include <assay/tensor/detail/measure/pass.hpp>
#include <assay/tensor/detail/measure/statistics_metric.hpp>

#include "fixtures.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <tuple>

namespace {

using assay::detail::kernel_set;

/// Those that the processor runs, and none at all, as under -ffast-math.
std::vector<const kernel_set*> all_kernels() {
    static constexpr kernel_set scalar{"scalar"};
    std::vector<const kernel_set*> all{&scalar};
    for (const kernel_set& usable : assay::detail::usable_kernels()) all.push_back(&usable);
    return all;
}

template <class Actual, class Expected>
assay::tensor_statistics measured(const Actual& actual, const Expected& expected, std::size_t threads = 1,
                                  const kernel_set* kernels = &assay::detail::best_kernels()) {
    using namespace assay::detail;
    thread_pool pool(threads);
    std::vector metrics{erased_metric::of(statistics_metric())};
    run_pass(assay::tensor_of(actual), assay::tensor_of(expected), metrics, {&pool, kernels});
    return metrics[0].as<statistics_metric>().value();
}

bool close_to(double figure, long double reference, long double scale, long double tolerance = 1e-12L) {
    return std::abs(figure - reference) <= tolerance * scale;
}

/// The definitions, written plainly in long double.
struct plain_figures {
    long double count = 0, sum = 0, actual_squares = 0, expected_squares = 0, products = 0, error_squares = 0;
    long double worst = -1, relative = 0, within = 0, highest = -HUGE_VALL, lowest = HUGE_VALL;
    std::size_t worst_at = 0;

    void add(long double a, long double e, std::size_t position) {
        if (!std::isfinite(a) || !std::isfinite(e)) return;
        const long double error = std::abs(a - e);
        ++count;
        sum += a;
        actual_squares += a * a;
        expected_squares += e * e;
        products += a * e;
        error_squares += error * error;
        highest = std::max(highest, a);
        lowest = std::min(lowest, e);
        if (e != 0) relative = std::max(relative, error / std::abs(e));
        within += error < 1e-3L * std::abs(e) || a == e ? 1 : 0;
        if (error > worst) worst_at = position;
        worst = std::max(worst, error);
    }
};

template <class Real>
void check_against_definitions(const std::vector<Real>& actual, const std::vector<Real>& expected,
                               const kernel_set* kernels) {
    plain_figures plain;
    for (std::size_t i = 0; i < actual.size(); ++i) plain.add(actual[i], expected[i], i);
    const assay::tensor_statistics got = measured(actual, expected, 1, kernels);
    const long double actual_norm = std::sqrt(plain.actual_squares);
    const long double expected_norm = std::sqrt(plain.expected_squares);
    const long double euclidean = std::sqrt(plain.error_squares);
    CHECK(static_cast<long double>(got.count) == plain.count);
    CHECK(got.actual.max == plain.highest);
    CHECK(got.expected.min == plain.lowest);
    CHECK(close_to(got.actual.mean, plain.sum / plain.count, actual_norm));
    CHECK(close_to(got.actual.l2norm, actual_norm, actual_norm));
    CHECK(close_to(got.euclidean, euclidean, euclidean));
    CHECK(close_to(got.rel_l2, euclidean / expected_norm, euclidean / expected_norm));
    CHECK(close_to(got.cosine, plain.products / actual_norm / expected_norm, 1));
    CHECK(close_to(got.max_abs_err, plain.worst, plain.worst));
    CHECK(close_to(got.max_rel_err, plain.relative, plain.relative, 1e-6L));
    CHECK(close_to(got.within_1e_3, plain.within / plain.count, 1));
    CHECK(got.worst.position == plain.worst_at);
}

template <class Real>
void check_random_pairs(std::initializer_list<double> scales) {
    unsigned seed = 0;
    for (const double scale : scales) {
        for (const std::size_t size : {3U, 8U, 29U, 1024U, 1031U, 4096U, 9001U}) {
            CAPTURE(scale);
            CAPTURE(size);
            auto expected = fixtures::normal<Real>(size, ++seed, scale);
            auto actual = fixtures::normal<Real>(size, seed + 500, scale * 1e-3);
            for (std::size_t i = 0; i < size; ++i) actual[i] += expected[i];
            if (size > 8) {
                expected[seed % size] = 0;
                actual[size / 2] = expected[size / 2] = 0;
                if (seed % 4 < 2) actual[size / 3] = fixtures::nan, expected[size - 1] = fixtures::inf;
            }
            for (const kernel_set* kernels : all_kernels()) check_against_definitions(actual, expected, kernels);
        }
    }
}

}  // namespace

TEST_CASE("the figures of msprobe's check vector") {
    const auto got = measured(std::vector<float>{1, 2, 3, 4}, std::vector<float>{1, 2.001F, 3.01F, 4.5F});
    CHECK(close_to(got.cosine, 0.998359869652L, 1));
    CHECK(close_to(got.euclidean, 0.50010098947L, 1, 1e-11L));
    CHECK(got.max_abs_err == 0.5);
    CHECK(close_to(got.max_rel_err, 0.111111111111L, 1));
    CHECK(got.within_1e_3 == 0.5);
    CHECK(got.within_5e_3 == 0.75);
}

TEST_CASE("zero against zero is no offender") {
    const auto got = measured(std::vector<float>{1, 0}, std::vector<float>{2, 0});
    CHECK(got.max_rel_err == 0.5);
    CHECK(got.within_1e_3 == 0.5);
    CHECK(got.expected_zeros == 1);
}

TEST_CASE("every vector path gives the defined figures, at any size and scale") {
    check_random_pairs<float>({1e-35, 1, 1e30});
    if (std::numeric_limits<long double>::max_exponent10 > 1000) check_random_pairs<double>({1e-200, 1, 1e200});
}

TEST_CASE("sides that are read in pieces of unlike sizes meet element by element, also in a user's metric") {
    using namespace assay::detail;
    struct ramp final : element_source {
        explicit ramp(std::size_t bytes) : piece_bytes(bytes) {}
        const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
            std::vector<float> values(count);
            std::iota(values.begin(), values.end(), static_cast<float>(position));
            return static_cast<std::byte*>(std::memcpy(buffer.room_for(4 * count), values.data(), 4 * count));
        }
        [[nodiscard]] std::size_t best_read_size() const noexcept override { return piece_bytes; }
        std::size_t piece_bytes;
    };
    struct in_place {
        std::int64_t count = 0;
        void add(const assay::tensor_block<double>& next) {
            for (std::size_t i = 0; i < next.size(); ++i)
                count += next.actual[i] == static_cast<double>(next.offset + i) && next.expected[i] == next.actual[i];
        }
        void merge(const in_place& later) { count += later.count; }
    } found;
    constexpr std::int64_t size = (1 << 20) + 30'001;
    const auto in_pieces_of = [&](std::size_t bytes) {
        return make_tensor({assay::dtype::f32, std::make_shared<ramp>(bytes)}, {size});
    };
    CHECK(assay::compare(in_pieces_of(1), in_pieces_of(50'000), assay::auto_rule(), {}, found));
    CHECK(found.count == size);
}

TEST_CASE("a difference that overflows float, and a tiny one among large values, are kept") {
    std::vector<float> high(16, 3e38F);
    std::vector<float> low(16, -3e38F);
    CHECK(measured(high, low).max_abs_err == 2.0 * 3e38F);
    std::vector<double> ones(16, 1);
    std::vector<double> others = ones;
    ones[3] = 3e-200;
    others[3] = 1e-200;
    CHECK(close_to(measured(ones, others).euclidean, 2e-200L, 2e-200L));
}

TEST_CASE("of equal errors the first is the worst, and errors that float rounds alike are told apart") {
    std::vector<float> actual(3000, 0);
    std::vector<float> expected = actual;
    actual[15] = actual[16] = actual[2000] = 1;
    CHECK(measured(actual, expected).worst.position == 15);
    expected[2000] = -1e-9F;
    CHECK(measured(actual, expected).worst.position == 2000);
}

TEST_CASE("every float16 and bfloat16 widens alike on every path") {
    const auto check_all = []<assay::dtype Type>() {
        std::vector<assay::raw_bits<Type>> all(65536);
        for (std::size_t i = 0; i < all.size(); ++i) all[i].bits = static_cast<std::uint16_t>(i);
        std::vector<double> one_by_one(all.size());
        assay::tensor(assay::tensor_view(all)).read(0, one_by_one);
        const std::vector<float> reference(one_by_one.begin(), one_by_one.end());
        for (const kernel_set* path : all_kernels()) {
            const auto got = measured(all, reference, 1, path);
            CHECK(got.max_abs_err == 0);
            CHECK(got.nonfinite.mismatched == 0);
            CHECK(got.nonfinite.actual == (Type == assay::dtype::f16 ? 2048 : 256));
        }
    };
    check_all.operator()<assay::dtype::f16>();
    check_all.operator()<assay::dtype::bf16>();
}

TEST_CASE("the figures do not depend on the thread count, to the bit") {
    const auto pattern = fixtures::normal(100'003, 9);
    std::vector<float> actual(3'300'000);
    std::vector<float> expected(actual.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
        actual[i] = pattern[i % pattern.size()];
        expected[i] = pattern[i % 99'991];
    }
    const auto alone = measured(actual, expected, 1);
    for (const std::size_t threads : {2U, 5U}) {
        const auto shared = measured(actual, expected, threads);
        CHECK(shared.actual.mean == alone.actual.mean);
        CHECK(shared.cosine == alone.cosine);
        CHECK(shared.euclidean == alone.euclidean);
        CHECK(shared.worst.position == alone.worst.position);
    }
}

TEST_CASE("equal bytes give the defined figures on every path, with NaNs and infinities too") {
    std::vector<float> values = fixtures::normal(5000, 3);
    values[7] = values[4000] = 0;
    values[1500] = fixtures::nan;
    values[2500] = -fixtures::inf;
    const std::vector<float> copy = values;
    for (const kernel_set* kernels : all_kernels()) {
        check_against_definitions(values, copy, kernels);
        const auto got = measured(values, copy, 1, kernels);
        CHECK(got.expected_zeros == 2);
        CHECK(got.nonfinite.both_nan == 1);
        CHECK(got.nonfinite.actual == 2);
    }
}

TEST_CASE("sums keep their digits where rounding errors do not average out") {
    const std::vector<float> actual(3'000'000, 0.1F);
    const std::vector<float> expected(actual.size(), 0.3F);
    const long double root = std::sqrt(3e6L);
    for (const kernel_set& kernels : assay::detail::usable_kernels()) {
        const auto got = measured(actual, expected, 1, &kernels);
        CHECK(close_to(got.actual.mean, 0.1F, 0.1L));
        CHECK(close_to(got.expected.l2norm, root * 0.3F, root));
        CHECK(close_to(got.euclidean, root * (static_cast<long double>(0.3F) - 0.1F), root));
    }
}

namespace {

/// Values near a grid of `type`, on both sides of ties, binades, zero and underflow, and a few that are not finite.
template <class Real>
std::pair<std::vector<Real>, std::vector<Real>> awkward_pairs(assay::dtype type, int reach, std::mt19937& random) {
    const assay::detail::dtype_facts& facts = assay::detail::facts(type);
    const auto between = [&](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
    std::vector<Real> actual(between(0, 1) == 0 ? 4100 : 16);
    std::vector<Real> expected(actual.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
        const double step = between(0, 2) == 0 ? facts.tiny : std::ldexp(1.0, between(-3, 3) - facts.digits);
        const double steps = between(-6, 6) + between(-1, 1) * std::ldexp(1.0, facts.digits - between(0, 1));
        const double half = between(0, 1) / 2.0;
        expected[i] = static_cast<Real>((steps + half) * step);
        actual[i] = static_cast<Real>((steps + half + between(-reach, reach) / 2.0) * step);
    }
    if (between(0, 3) == 0) actual[3] = fixtures::nan, expected[9] = fixtures::inf;
    return {actual, expected};
}

template <class Real>
void check_offenders_on_every_path(std::initializer_list<assay::dtype> types) {
    using namespace assay::detail;
    std::mt19937 random(5);
    for (unsigned trial = 0; trial < 60; ++trial) {
        for (const assay::dtype type : types) {
            const auto [actual, expected] = awkward_pairs<Real>(type, static_cast<int>(trial % 10), random);
            const double roundoff = unit_roundoff(type);
            for (const offender_metric& test :
                 {offender_metric{.ulps_of = type, .ulps = static_cast<double>(trial % 6)}, offender_metric{},
                  offender_metric{2 * roundoff}, offender_metric{roundoff, roundoff}}) {
                std::vector<std::tuple<std::uint64_t, double, std::uint64_t>> found;
                for (const kernel_set* kernels : all_kernels()) {
                    std::vector metrics{erased_metric::of(test)};
                    run_pass(assay::tensor_of(actual), assay::tensor_of(expected), metrics, {nullptr, kernels});
                    const auto& got = metrics[0].template as<offender_metric>();
                    found.emplace_back(got.count, got.worst_excess, got.worst.position);
                }
                CAPTURE(trial);
                CHECK(std::count(found.begin(), found.end(), found.front()) == std::ssize(found));
            }
        }
    }
}

}  // namespace

TEST_CASE("every vector path finds the offenders that testing each element finds") {
    using enum assay::dtype;
    check_offenders_on_every_path<float>({f32, f16, bf16, f8_e4m3, f8_e5m2});
    check_offenders_on_every_path<double>({f64, f32, f16});
}
