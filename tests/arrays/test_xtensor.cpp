#include <assay/tensor/compare.hpp>

#include "support/support.hpp"

#if __has_include(<xtensor/containers/xarray.hpp>)  // From xtensor 0.26 on.
#include <xtensor/containers/xarray.hpp>
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xarray.hpp>
#include <xtensor/xview.hpp>
#endif

namespace {

TEST_CASE("xtensor arrays and views are read by their own indexes") {
    const xt::xarray<double> e{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    xt::xarray<double, xt::layout_type::column_major> a = e;
    CHECK(assay::compare(a, e).passed);

    a(2, 1) = 1000;
    CHECK(assay::compare(a, e).worst_index == assay::extents{2, 1});
    CHECK(assay::compare(xt::view(a, 2), xt::view(e, 2)).worst_index == assay::extents{1});
    CHECK_FALSE(assay::compare(xt::view(a, 2), xt::view(e, 2)).passed);
    CHECK(assay::compare(xt::view(a, 1), xt::view(e, 1)).passed);
    CHECK(assay::compare(xt::view(e, xt::range(2, xt::placeholders::_, -1), 0), std::vector<double>{7, 4, 1}).passed);
    CHECK(assay::compare(assay::tensor_view(xt::view(e, 1)), std::vector<double>{4, 5, 6}).passed);
}

}  // namespace
