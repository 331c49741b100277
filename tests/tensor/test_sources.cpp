#include <assay/tensor/compare.hpp>
#include <assay/tensor/npy.hpp>

#include "fixtures.hpp"
#include "support/support.hpp"

#include <numeric>

namespace {

/// 0, 1, 2, ..., which takes no memory however long it is.
struct counting_source {
    using value_type = float;

    assay::extents size;

    [[nodiscard]] assay::extents shape() const { return size; }

    static void read(std::uint64_t position, std::span<float> numbers) {
        for (float& value : numbers) value = static_cast<float>(position++);
    }
};

TEST_CASE("a source is read at the right places across chunks and threads") {
    std::vector<float> counted(2'500'000);
    std::iota(counted.begin(), counted.end(), 0.0F);
    const counting_source source{{1000, 2500}};
    CHECK(assay::compare(assay::tensor_view(counted, {1000, 2500}), source, {.threads = 3}).statistics.max_abs_err ==
          0);

    counted[900 * 2500 + 7] = -1e6F;
    const assay::comparison result = assay::compare(assay::tensor_view(counted, {1000, 2500}), source, {.threads = 3});
    CHECK(result.worst_index == assay::extents{900, 7});
    CHECK(result.cause == "outliers");
}

TEST_CASE("a tensor keeps its source, and saves what that gives") {
    const support::scratch_folder folder;
    const std::filesystem::path file = folder.write("counted.npy", "");
    const assay::tensor kept(counting_source{{2, 2}});
    assay::write_npy(kept, file);
    const std::vector<float> counted{0, 1, 2, 3};
    CHECK(assay::compare(assay::read_npy(file), assay::tensor_view(counted, {2, 2})).passed);
    CHECK_THROWS_AS(assay::tensor(counting_source{{-1}}), assay::error);
}

TEST_CASE("noise that was measured replaces the type's budget, up or down") {
    const std::vector<float> expected = fixtures::normal(4096, 1);
    const std::vector<float> disturbance = fixtures::normal(4096, 2);
    const auto passes = [&](float error, std::optional<assay::measured_noise> noise) {
        std::vector<float> actual = expected;
        for (std::size_t i = 0; i < actual.size(); ++i) actual[i] += error * disturbance[i];
        return assay::auto_rule().judge(assay::compare(actual, expected).statistics, {.noise = noise}).passed;
    };
    CHECK_FALSE(passes(1e-3F, std::nullopt));
    CHECK(passes(1e-3F, {{1e-3}}));
    CHECK(passes(2e-5F, std::nullopt));
    CHECK_FALSE(passes(2e-5F, {{1e-6}}));
}

}  // namespace
