#include <assay/tensor/compare.hpp>

#include "support/support.hpp"

#include <dlpack/dlpack.h>
#if __has_include(<mdspan>) && __cplusplus > 202002L
#include <mdspan>
namespace md = std;
#define HAS_MDSPAN
#elif __has_include(<cuda/std/mdspan>)
#include <cuda/std/mdspan>
namespace md = cuda::std;
#define HAS_MDSPAN
#endif
#if __has_include(<stdfloat>)
#include <stdfloat>
#endif

#include <deque>

/// Its rows are padded, which nothing but a trait can tell assay.
struct padded_matrix {
    std::vector<float> values{1, 2, -1, 3, 4, -1};

    [[nodiscard]] const float* data() const { return values.data(); }
    static int size() { return 4; }
    static int rows() { return 2; }
};

struct admitted_matrix : padded_matrix {};

template <>
struct assay::tensor_traits<admitted_matrix> {
    static auto view(const admitted_matrix& matrix) { return assay::tensor_view(matrix.data(), {2, 2}, {3, 1}); }
};

namespace {

const std::vector<std::vector<float>> two_by_two{{1, 2}, {3, 4}};

TEST_CASE("a type with a layout of its own is admitted by a trait, and only so") {
    static_assert(!assay::comparable_tensor<padded_matrix>);
    CHECK(assay::compare(admitted_matrix(), two_by_two).passed);
}

TEST_CASE("a range whose iterators leave its data() is refused") {
    struct reversed : std::vector<float> {
        using vector::vector;
        [[nodiscard]] auto begin() const { return rbegin(); }
    };
    CHECK_THROWS_WITH_AS(static_cast<void>(assay::compare(reversed{1, 2}, std::vector<float>{1, 2})),
                         doctest::Contains("side by side"), assay::error);
}

TEST_CASE("nested arrays have their shape, and rows of unequal length are refused") {
    const float plain[2][2] = {{1, 2}, {3, 9}};  // NOLINT(*-c-arrays): they are what is tested
    CHECK(assay::compare(plain, two_by_two).worst_index == assay::extents{1, 1});
    CHECK(assay::compare(two_by_two, std::vector<float>{1, 2, 3, 4}).passed);
    CHECK_FALSE(assay::compare(two_by_two, std::vector<std::array<float, 4>>{{1, 2, 3, 4}}).passed);

    std::deque<std::vector<std::vector<int>>> deep(3, {5, std::vector<int>(700, 1)});
    const auto reference = deep;
    deep[2][3][699] = 0;
    CHECK(assay::compare(deep, reference).worst_index == assay::extents{2, 3, 699});
    deep[1][4].pop_back();
    CHECK_THROWS_WITH_AS(static_cast<void>(assay::compare(deep, reference)), doctest::Contains("differ in length"),
                         assay::error);
}

TEST_CASE("scalars are compared") {
    CHECK(assay::compare(0.1F, 0.1).passed);
    CHECK_FALSE(assay::compare(0.1, 0.1001).passed);
    CHECK_FALSE(assay::compare(3, 4).passed);
    CHECK(assay::compare(2.0, std::vector<float>{2}).passed);
}

TEST_CASE("a DLTensor is read by its offset, strides and type, unless it is on a device") {
    std::array<std::uint16_t, 5> bfloats{0xFFFF, 0x3F80, 0x4040, 0x4000, 0x4080};  // NaN, 1, 3, 2, 4
    std::array<std::int64_t, 2> shape{2, 2};
    std::array<std::int64_t, 2> strides{1, 2};
    DLManagedTensor held{
        {bfloats.data(), {kDLCPU, 0}, 2, {kDLBfloat, 16, 1}, shape.data(), strides.data(), 2}, nullptr, nullptr};
    CHECK(assay::compare(held.dl_tensor, two_by_two, assay::compare_options{}).statistics.max_abs_err == 0);
    CHECK(assay::compare(&held, two_by_two).passed);

    held.dl_tensor.strides = nullptr;
    CHECK(assay::compare(held, two_by_two).cause == "layout");

    held.dl_tensor.dtype.bits = 4;
    CHECK_THROWS_WITH_AS(static_cast<void>(assay::compare(held, two_by_two)), doctest::Contains("4 bits"),
                         assay::error);
    held.dl_tensor.device.device_type = kDLCUDA;
    CHECK_THROWS_WITH_AS(static_cast<void>(assay::compare(held, two_by_two)), doctest::Contains("on a device"),
                         assay::error);
}

#ifdef HAS_MDSPAN
struct doubling_accessor {
    using element_type = const float;
    using reference = float;
    using data_handle_type = const float*;
    using offset_policy = doubling_accessor;

    static float access(const float* data, std::size_t at) { return 2 * data[at]; }
    static const float* offset(const float* data, std::size_t at) { return data + at; }
};

TEST_CASE("an mdspan is read through its layout and its accessor") {
    using shape = md::dextents<int, 2>;
    const std::array<float, 6> values{1, 3, 2, 4, 0.5F, 1.5F};
    CHECK(assay::compare(md::mdspan<const float, shape, md::layout_left>(values.data(), 2, 2), two_by_two).passed);
    CHECK(assay::compare(md::mdspan<const float, shape>(values.data(), 2, 2), two_by_two).cause == "layout");

    const md::layout_stride::mapping<shape> spaced(shape(2, 2), md::array<int, 2>{1, 4});
    CHECK(assay::compare(md::mdspan(values.data(), spaced), std::vector<std::vector<float>>{{1, 0.5F}, {3, 1.5F}})
              .passed);
    const md::mdspan<const float, shape, md::layout_stride, doubling_accessor> doubled(values.data(), spaced);
    CHECK(assay::compare(doubled, std::vector<std::vector<float>>{{2, 1}, {6, 3}}).passed);
}
#endif

#ifdef __STDCPP_BFLOAT16_T__
TEST_CASE("the narrow types of <stdfloat> are judged as what they are") {
    const std::vector<float> third{1.0F / 3};
    CHECK(assay::compare(std::vector{static_cast<std::bfloat16_t>(third[0])}, third).statistics.actual.max ==
          0x1.56p-2);
    CHECK(assay::compare(std::vector{static_cast<std::float16_t>(third[0])}, third).statistics.actual.max ==
          0x1.554p-2);
}
#endif

}  // namespace
