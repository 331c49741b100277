#include <assay/tensor/auto_rule.hpp>
#include <assay/tensor/compare.hpp>
#include <assay/tensor/comparison.hpp>
#include <assay/tensor/diagnose.hpp>
#include <assay/tensor/diagnosis.hpp>
#include <assay/tensor/dtype.hpp>
#include <assay/tensor/element.hpp>
#include <assay/tensor/element_traits.hpp>
#include <assay/tensor/elementwise_rules.hpp>
#include <assay/tensor/metric.hpp>
#include <assay/tensor/msprobe_rule.hpp>
#include <assay/tensor/npy.hpp>
#include <assay/tensor/npy_options.hpp>
#include <assay/tensor/npz.hpp>
#include <assay/tensor/rule.hpp>
#include <assay/tensor/safetensors.hpp>
#include <assay/tensor/shape.hpp>
#include <assay/tensor/statistics.hpp>
#include <assay/tensor/tensor.hpp>
#include <assay/tensor/view.hpp>
#include <assay/testing/catch2.hpp>
#include <assay/testing/doctest.hpp>
#include <assay/testing/gtest.hpp>
#include <assay/testing/stored_baseline.hpp>

#include "release.hpp"

#include <array>
#include <complex>

#if !defined(ASSAY_EXPECT_CLOSE) || !defined(ASSAY_ASSERT_CLOSE)
#error "GoogleTest's assertions are gone"
#endif

struct eighths {
    int count;
};

struct own_half {
    unsigned short bits;
};

template <>
struct assay::element_traits<eighths> {
    static constexpr assay::dtype type = assay::dtype::f16;
    static double to_double(const eighths& number) { return number.count / 8.0; }
};

template <>
struct assay::element_traits<own_half> {
    static constexpr assay::dtype type = assay::dtype::f16;
};

namespace {

STARTS_WITH_MEMBERS(compare_options, x.precision, x.threads, x.diagnoses);
STARTS_WITH_MEMBERS(comparison, x.passed, x.message, x.cause, x.evidence, x.worst_index, x.judgement, x.statistics);
STARTS_WITH_MEMBERS(diagnosis, x.cause, x.evidence);
STARTS_WITH_MEMBERS(failed_pair, x.actual, x.expected, x.statistics, x.context, x.noise);
STARTS_WITH_MEMBERS(element, x.real, x.imag, x.rest);
STARTS_WITH_MEMBERS(element_pair, x.position, x.actual, x.expected);
STARTS_WITH_MEMBERS(elementwise_rule, x.rtol, x.atol);
STARTS_WITH_MEMBERS(ulp_rule, x.ulps);
STARTS_WITH_MEMBERS(tensor_block<float>, x.actual, x.expected, x.offset);
STARTS_WITH_MEMBERS(npy_options, x.byte_type);
STARTS_WITH_MEMBERS(pair_context, x.name, x.actual, x.expected, x.compute);
STARTS_WITH_MEMBERS(judgement, x.passed, x.reason, x.rel_l2_limit, x.max_abs_limit, x.limit_source, x.offender);
STARTS_WITH_MEMBERS(side_statistics, x.max, x.min, x.mean, x.l2norm);
STARTS_WITH_MEMBERS(error_statistics, x.count, x.actual, x.expected, x.cosine, x.euclidean, x.rel_l2, x.max_abs_err,
                    x.max_rel_err, x.within_1e_3, x.within_5e_3, x.expected_zeros, x.worst);
STARTS_WITH_MEMBERS(nonfinite_statistics, x.actual, x.expected, x.both_nan, x.mismatched, x.first_mismatch);
STARTS_WITH_MEMBERS(tensor_statistics, assay::error_statistics(x), x.size, x.nonfinite, x.unmasked);

struct unequal_counter {
    std::size_t count = 0;
    void add(const assay::tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) count += next.pair_at(i).actual.real != next.expected[i] ? 1 : 0;
    }
    void merge(const unequal_counter& later) { count += later.count; }
};

struct imaginary_sum {
    double sum = 0;
    void add(const assay::tensor_block<double>&) {}
    void add(const assay::tensor_block<assay::element>& next) {
        for (const assay::element& each : next.actual) sum += each.imag;
    }
    void merge(const imaginary_sum& later) { sum += later.sum; }
};

struct direction_rule {
    static assay::judgement judge(const assay::tensor_statistics& measured, const assay::pair_context&) {
        return measured.cosine >= 0.999 ? assay::judgement{} : assay::judgement{false, "turned"};
    }
};

struct few_unequal_rule {
    std::size_t most = 0;
    [[nodiscard]] static unequal_counter metric(const assay::pair_context&) { return {}; }
    [[nodiscard]] assay::judgement judge(const assay::tensor_statistics&, const assay::pair_context&,
                                         const unequal_counter& unequal) const {
        return {.passed = unequal.count <= most};
    }
};

/// A rule of the user's that is built on one of assay's.
struct wrapped_rule {
    assay::ulp_rule inner{0};
    [[nodiscard]] auto metric(const assay::pair_context& pair) const { return inner.metric(pair); }
    [[nodiscard]] assay::judgement judge(const assay::tensor_statistics& measured, const assay::pair_context& pair,
                                         const auto& offenders) const {
        return inner.judge(measured, pair, offenders);
    }
};

std::optional<assay::diagnosis> blame_the_cache(const assay::failed_pair& pair) {
    return assay::diagnosis{"cache", std::to_string(pair.actual.size())};
}

static_assert(assay::tensor_metric<unequal_counter> && assay::verdict_rule<few_unequal_rule>);
static_assert(assay::diagnosis_policy<decltype(&assay::diagnose)> && assay::tensor_element<eighths>);
static_assert(assay::comparable_tensor<std::vector<float>> && !assay::tensor_element<std::string>);
static_assert(assay::pair_context{"", assay::dtype::f32, assay::dtype::f16}.precision() == assay::dtype::f16);
static_assert(to_string(assay::dtype::f32) == "float32");

std::vector<float> one_to_four(float factor = 1) { return {factor, 2 * factor, 3 * factor, 4 * factor}; }

}  // namespace

TEST_CASE("a comparison gives figures, a verdict and a cause") {
    const assay::comparison result = assay::compare(one_to_four(2), one_to_four());
    CHECK_FALSE(static_cast<bool>(result));
    CHECK(result.cause == "scale");
    CHECK(result.worst_index == assay::extents{3});
    CHECK(result.judgement.rel_l2_limit.value_or(1) < 1e-3);
    CHECK(result.statistics.rel_l2 == doctest::Approx(1));
    CHECK(result.statistics.max_abs_err == 4);
    CHECK(result.statistics.actual.mean == 5);
    CHECK(to_string(result.statistics.worst.actual) == "8");
    std::ostringstream printed;
    printed << result;
    CHECK(printed.str() == result.message);

    const assay::tensor actual(one_to_four(2), {4});
    const assay::tensor expected(one_to_four(), {4});
    CHECK(assay::diagnose({actual, expected, result.statistics, {}, 1e-6}).value_or(assay::diagnosis{}).cause ==
          "scale");
    CHECK_FALSE(assay::auto_rule().judge(result.statistics, {}).passed);
    CHECK_FALSE(assay::msprobe_rule::judge(result.statistics, {}).passed);
}

TEST_CASE("built-in rules, and policies of the user's") {
    const std::vector<float> close = one_to_four(1.0002F);
    const std::vector<float> right = one_to_four();
    CHECK_FALSE(assay::compare(close, right).passed);
    ASSAY_CHECK_CLOSE(close, right, {.precision = assay::dtype::tf32, .threads = 1});
    ASSAY_REQUIRE_CLOSE(close, right, assay::elementwise_rule{.rtol = 1e-3, .atol = 0});
    ASSAY_CATCH_CHECK_CLOSE(close, right, assay::msprobe_rule{});
    ASSAY_CATCH_REQUIRE_CLOSE(close, right, direction_rule{});
    CHECK_FALSE(assay::compare(close, right, assay::ulp_rule{2}).passed);
    CHECK_FALSE(assay::compare(close, right, assay::exact_rule{}).passed);
    CHECK_FALSE(assay::compare(close, right, wrapped_rule{}).passed);
    CHECK_FALSE(assay::compare(close, right, few_unequal_rule{3}).passed);
    CHECK(assay::compare(close, right, few_unequal_rule{4}).passed);
    CHECK(assay::compare(close, right, {.diagnoses = {assay::any_diagnosis(blame_the_cache)}}).evidence == "4");

    unequal_counter unequal;
    imaginary_sum imaginary;
    const std::vector<std::complex<float>> turned{{1, 2}, {3, 4}};
    CHECK(assay::compare(turned, turned, assay::auto_rule(), {}, unequal, imaginary).passed);
    CHECK(imaginary.sum == 6);
    CHECK_FALSE(assay::compare(close, right, assay::auto_rule(), {}, unequal).passed);
    CHECK(unequal.count == 4);
}

TEST_CASE("views, tensors and element types") {
    const std::vector<float> values = one_to_four();
    const assay::tensor_view by_columns(values.data(), {2, 2}, {1, 2});
    CHECK(by_columns.origin() == values.data());
    CHECK(by_columns.strides() == assay::extents{1, 2});
    CHECK(assay::tensor_view(values).shape() == assay::extents{4});
    const std::array<double, 4> transposed{1, 3, 2, 4};
    ASSAY_CHECK_CLOSE(by_columns, assay::tensor_view<double>(transposed, assay::extents{2, 2}));
    static_assert(std::is_same_v<decltype(by_columns)::value_type, float>);

    const assay::tensor borrowed(by_columns);
    std::array<double, 2> middle{};
    borrowed.read(1, middle);
    CHECK(middle == std::array<double, 2>{3, 2});
    CHECK(borrowed.type() == assay::dtype::f32);
    CHECK(borrowed.shape() == assay::extents{2, 2});

    const std::array one{1.0F};
    ASSAY_CHECK_CLOSE(std::array{eighths{8}}, one, assay::exact_rule{});
    ASSAY_CHECK_CLOSE(std::array{own_half{0x3C00}}, one, assay::exact_rule{});
    ASSAY_CHECK_CLOSE(std::array{assay::raw_bits<assay::dtype::bf16>{.bits = 0x3F80}}, one, assay::exact_rule{});

    using enum assay::dtype;
    for (const assay::dtype type : {f64, f32, tf32, f16, bf16, f8_e4m3, f8_e5m2, f8_e4m3fnuz, f8_e5m2fnuz, f8_e8m0, i8,
                                    i16, i32, i64,  u8,  u16,  u32,     u64,     boolean,     c64,         c128}) {
        CHECK((assay::parse_dtype(to_string(type)) == type));
    }
}

TEST_CASE("tensor files") {
    const support::scratch_folder folder;
    assay::write_npy(one_to_four(), folder / "a.npy");
    ASSAY_CHECK_CLOSE(assay::read_npy(folder / "a.npy", {.byte_type = assay::dtype::f8_e4m3}), one_to_four());
    CHECK(assay::read_npy(release::input("expected.npy")).size() == 16);

    const assay::npz_file zipped(release::input("expected.npz"), assay::npy_options{});
    const assay::safetensors_file weights(release::input("expected.safetensors"));
    CHECK(assay::npz_file(release::input("actual.npz")).names() == release::texts{"bias", "weight"});
    CHECK(weights.names() == release::texts{"bias", "weight"});
    ASSAY_CHECK_CLOSE(zipped.read("weight"), std::array{3.0F, 4.0F});
    ASSAY_CHECK_CLOSE(weights.read("weight"), std::array{3.0F, 4.0F});
}

TEST_CASE("a baseline that the release stored still serves") {
    const assay::stored_baseline kept(release::stored("baseline"), {{"device", "gpu"}});
    CHECK(kept.find() == release::stored("baseline.npy"));
    CHECK(kept.own_path() == release::stored("baseline.gpu.npy"));

    // A copy, since ASSAY_UPDATE_BASELINES would let a failure write over it.
    const support::scratch_folder folder;
    std::filesystem::copy(release::stored("baseline.npy"), folder.path());
    const std::vector<float> values = one_to_four();
    const assay::tensor_view matrix(values, {2, 2});
    ASSAY_CHECK_CLOSE(matrix, assay::stored_baseline<>(folder / "baseline.npy"), {.threads = 1});
    const assay::stored_baseline named(folder.path(), {}, assay::dotted_naming{.ending = ".npy"});
    ASSAY_CHECK_CLOSE(matrix, named, assay::exact_rule{});
    CHECK(assay::compare(matrix, named).statistics.expected.mean == 2.5);
}
