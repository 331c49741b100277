#include <assay/dump/capture.hpp>
#include <assay/testing/doctest.hpp>
#include <assay/testing/run_baseline.hpp>

#include "support/support.hpp"

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <random>
#include <vector>

namespace {

/// A number type that assay has never heard of: 16 bits, 11 of them after the point.
struct q11_number {
    std::int16_t raw;
};

}  // namespace

template <>
struct assay::element_traits<q11_number> {
    static constexpr assay::dtype type = assay::dtype::f16;
    static double to_double(const q11_number& number) { return number.raw / 2048.0; }
};

// Stand-ins with the names and layout of CUDA's types.
struct __half {
    std::uint16_t bits;
};
struct __nv_bfloat16 {
    std::uint16_t bits;
};

namespace {

struct gemm_problem {
    static constexpr std::size_t side = 24;
    static constexpr std::size_t depth = 4096;
    static constexpr std::size_t tile = 32;
    std::vector<float> a;
    std::vector<float> b;

    gemm_problem(unsigned seed, float lowest) : a(side * depth), b(side * depth) {
        std::mt19937 random(seed);
        std::uniform_real_distribution<float> draw(lowest, 1);
        for (float& each : a) each = draw(random);
        for (float& each : b) each = draw(random);
    }

    /// Inputs are rounded to `input_bits` after the point: 23 is f32, and 10 is TF32.
    template <class Sum>
    [[nodiscard]] std::vector<float> product(unsigned input_bits, std::size_t used_depth = depth) const {
        const std::uint32_t unit = 1U << (23 - input_bits);
        const auto rounded = [&](float x) {
            return static_cast<Sum>(std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) + unit / 2) & ~(unit - 1)));
        };
        std::vector<float> c(side * side);
        for (std::size_t i = 0; i < c.size(); ++i) {
            Sum sum = 0;
            for (std::size_t k = 0; k < used_depth; ++k) {
                sum += rounded(a[i / side * depth + k]) * rounded(b[i % side * depth + k]);
            }
            c[i] = static_cast<float>(sum);
        }
        return c;
    }
};

class updating_baselines {
public:
    explicit updating_baselines(const char* setting = "1") { ::setenv("ASSAY_UPDATE_BASELINES", setting, 1); }
    updating_baselines(const updating_baselines&) = delete;
    updating_baselines& operator=(const updating_baselines&) = delete;
    ~updating_baselines() { ::unsetenv("ASSAY_UPDATE_BASELINES"); }
};

const std::vector<float> ramp{1, 2, 3, 4};
const std::vector<float> bent_ramp{1, 2, 3, 5};

void store_ramp(const std::filesystem::path& path) { assay::write_npy(ramp, path); }

}  // namespace

TEST_CASE("a K=4096 GEMM passes in f32, in TF32 when told so, and fails with one K-tile left out") {
    const assay::compare_options tf32{.precision = assay::dtype::tf32};
    constexpr std::size_t short_depth = gemm_problem::depth - gemm_problem::tile;
    const gemm_problem gemm(1, -1);
    const std::vector<float> reference = gemm.product<double>(23);
    const std::vector<float> in_tf32 = gemm.product<float>(10);

    ASSAY_CHECK_CLOSE(gemm.product<float>(23), reference);
    ASSAY_CHECK_CLOSE(in_tf32, reference, tf32);
    CHECK_FALSE(assay::compare(in_tf32, reference));
    CHECK_FALSE(assay::compare(gemm.product<float>(23, short_depth), reference));
    CHECK_FALSE(assay::compare(gemm.product<float>(10, short_depth), reference, tf32));
}

TEST_CASE("a missing K-tile also shows when all inputs are positive, and it is only 1/128 of each sum") {
    const assay::compare_options tf32{.precision = assay::dtype::tf32};
    constexpr std::size_t short_depth = gemm_problem::depth - gemm_problem::tile;
    const gemm_problem gemm(2, 0);
    const std::vector<float> reference = gemm.product<double>(23);

    ASSAY_CHECK_CLOSE(gemm.product<float>(23), reference);
    ASSAY_CHECK_CLOSE(gemm.product<float>(10), reference, tf32);
    CHECK_FALSE(assay::compare(gemm.product<float>(23, short_depth), reference));
    CHECK_FALSE(assay::compare(gemm.product<float>(10, short_depth), reference, tf32));
}

TEST_CASE("CUDA's types and a user's own compare without conversion by the caller") {
    const std::vector<float> expected{1, -2};
    ASSAY_CHECK_CLOSE(std::vector<__half>{{0x3C00}, {0xC000}}, expected, assay::exact_rule{});
    ASSAY_CHECK_CLOSE(std::vector<__nv_bfloat16>{{0x3F80}, {0xC000}}, expected, assay::exact_rule{});
    ASSAY_CHECK_CLOSE(std::vector<q11_number>{{2049}, {-4096}}, expected);
    CHECK_FALSE(assay::compare(std::vector<q11_number>{{2300}, {-4096}}, expected));
}

TEST_CASE("a missing baseline fails, says how to make it, and is not made unasked") {
    const support::scratch_folder folder;
    const updating_baselines off("0");
    const assay::comparison result = assay::compare(ramp, assay::stored_baseline(folder / "ramp", {{"device", "gpu"}}));
    CHECK_FALSE(result);
    CHECK_CONTAINS(result.message, "ASSAY_UPDATE_BASELINES=1");
    CHECK(result.message.ends_with((folder / "ramp.gpu.npy").string()));
    CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a baseline can be a fingerprint, which keeps the noise of its controls") {
    const support::scratch_folder folder;
    const assay::stored_baseline baseline(folder / "waves.fingerprint", {{"device", "cpu"}});
    const auto waves = [](double error, double frequency) {
        std::vector<float> values(5000);
        for (std::size_t i = 0; i < values.size(); ++i) {
            const auto x = static_cast<double>(i);
            values[i] = static_cast<float>(std::sin(x) + error * std::sin(frequency * x));
        }
        return values;
    };
    {
        const updating_baselines on;
        CHECK_THROWS_AS(static_cast<void>(assay::compare(waves(0, 0), baseline, assay::exact_rule())), assay::error);
        CHECK(std::filesystem::is_empty(folder.path()));
        CHECK(assay::compare(waves(0, 0), baseline, {.controls = {assay::tensor(waves(1e-3, 2), {5000})}}));
    }
    CHECK(std::filesystem::file_size(folder / "waves.cpu.fingerprint") < 4096);
    CHECK(assay::compare(waves(1e-3, 3), baseline));
    CHECK_CONTAINS(assay::compare(waves(0.1, 1), baseline).message, "actual is 1.1 x expected");
}

TEST_CASE("a run is held to its baseline, which is written only when asked, and only from a sound run") {
    const support::scratch_folder folder;
    const assay::stored_baseline baseline(folder / "kept/run.fingerprint");
    const auto check = [&](float value) {
        assay::capture run(folder / "run", {.fingerprints = true});
        run.add("ramp", ramp);
        run.add("level", std::vector<float>(5000, value));
        run.close();
        assay::report result;
        return assay::compare_dumps(folder / "run", baseline, result).outcome();
    };
    CHECK(check(1) == assay::verdict::error);
    {
        const updating_baselines on;
        CHECK(check(1) == assay::verdict::pass);
        CHECK(check(std::nanf("")) == assay::verdict::fail);
    }
    CHECK(check(1) == assay::verdict::pass);
    CHECK(check(2) == assay::verdict::fail);
    CHECK_CONTAINS(assay::compare(ramp, baseline).message, "not of one tensor");
}

TEST_CASE("a baseline without a file name is refused") {
    CHECK_THROWS_AS(assay::stored_baseline("baselines/"), assay::error);
    CHECK_THROWS_AS(assay::stored_baseline(""), assay::error);
}

TEST_CASE("a stored baseline is judged by the rule and precision given") {
    const support::scratch_folder folder;
    const updating_baselines off("");
    store_ramp(folder / "ramp.npy");
    const assay::stored_baseline baseline(folder / "ramp.npy");
    const std::vector<float> rounded{1, 2, 3, 4.002F};

    ASSAY_CHECK_CLOSE(rounded, baseline, {.precision = assay::dtype::tf32});
    ASSAY_CHECK_CLOSE(rounded, baseline, assay::elementwise_rule{.rtol = 1e-3, .atol = 0});
    const assay::comparison result = assay::compare(rounded, baseline);
    CHECK_FALSE(result);
    CHECK_CONTAINS(result.message, "worst at [3]: actual 4.002, expected 4");
}

TEST_CASE("an update writes this platform's baseline, and leaves the others and those that pass") {
    const support::scratch_folder folder;
    store_ramp(folder / "ramp.npy");
    const std::string general = support::content_of(folder / "ramp.npy");
    const assay::stored_baseline on_gpu(folder / "ramp", {{"device", "gpu"}});
    {
        const updating_baselines on;
        ASSAY_CHECK_CLOSE(std::vector<float>{1, 2, 3, 4.000001F}, on_gpu);
        CHECK_FALSE(std::filesystem::exists(folder / "ramp.gpu.npy"));
        ASSAY_CHECK_CLOSE(bent_ramp, on_gpu);
    }
    CHECK(support::content_of(folder / "ramp.npy") == general);
    ASSAY_CHECK_CLOSE(bent_ramp, on_gpu);
    ASSAY_CHECK_CLOSE(ramp, assay::stored_baseline(folder / "ramp", {{"device", "cpu"}}));
    CHECK_FALSE(assay::compare(ramp, on_gpu));
}

TEST_CASE("an update keeps a view's shape and type, under any naming") {
    const support::scratch_folder folder;
    const std::vector<__nv_bfloat16> padded{{0x3F80}, {0x4000}, {0xFFFF}, {0x4040}, {0x4080}, {0xFFFF}};
    const assay::dotted_naming by_chip{.stem = "out", .ending = ".npy", .axes = {{"chip"}}};
    const updating_baselines on;
    ASSAY_REQUIRE_CLOSE(assay::tensor_view(padded, {2, 2}, {3, 1}),
                        assay::stored_baseline(folder / "new/folder", {{"chip", "sm90"}}, by_chip));

    const assay::tensor stored = assay::read_npy(folder / "new/folder/out.sm90.npy");
    CHECK(stored.type() == assay::dtype::bf16);
    ASSAY_CHECK_CLOSE(stored, assay::tensor_view(ramp, {2, 2}), assay::exact_rule{});
}

TEST_CASE("an update does not put all NaN in the place of a good baseline") {
    const support::scratch_folder folder;
    store_ramp(folder / "ramp.npy");
    const updating_baselines on;
    const std::vector<float> broken(4, std::numeric_limits<float>::quiet_NaN());
    CHECK_FALSE(assay::compare(broken, assay::stored_baseline(folder / "ramp")));
    CHECK_FALSE(assay::compare(broken, assay::stored_baseline(folder / "ramp"), assay::exact_rule{}));
    ASSAY_CHECK_CLOSE(assay::read_npy(folder / "ramp.npy"), ramp);
}

TEST_CASE("a damaged baseline fails with its name, until an update replaces it") {
    const support::scratch_folder folder;
    folder.write("ramp.npy", "<<<<<<< HEAD\n");
    const assay::stored_baseline baseline(folder / "ramp");
    const assay::comparison result = assay::compare(ramp, baseline);
    CHECK_FALSE(result);
    CHECK_CONTAINS(result.message, "the baseline cannot be used");
    CHECK_CONTAINS(result.message, "ramp.npy");

    const updating_baselines on;
    ASSAY_CHECK_CLOSE(ramp, baseline);
    ASSAY_CHECK_CLOSE(assay::read_npy(folder / "ramp.npy"), ramp);
}
