#include <assay/testing/stored_baseline.hpp>

#include "support/support.hpp"

#include <eigen3/Eigen/Core>

#include <numeric>

namespace {

using row_major = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The element (r, c) is 10r + c + 1.
Eigen::MatrixXf numbered(int rows, int columns) {
    Eigen::MatrixXf made(rows, columns);
    for (int r = 0; r < rows; ++r) {
        for (int c = 0; c < columns; ++c) made(r, c) = static_cast<float>(10 * r + c + 1);
    }
    return made;
}

TEST_CASE("a wrong element of an Eigen block is found at the block's own index, and one outside it is not seen") {
    const Eigen::MatrixXf e = numbered(8, 8);
    Eigen::MatrixXf a = e;
    a(3, 2) = 1000;
    CHECK(assay::compare(a.topLeftCorner(4, 4), e.topLeftCorner(4, 4)).worst_index == assay::extents{3, 2});
    CHECK_FALSE(assay::compare(a.topLeftCorner(4, 4), e.topLeftCorner(4, 4)).passed);
    CHECK(assay::compare(a.block(1, 1, 5, 3), e.block(1, 1, 5, 3)).worst_index == assay::extents{2, 1});
    CHECK(assay::compare(a.row(3), e.row(3)).worst_index == assay::extents{2});
    CHECK(assay::compare(a.col(2), e.col(2)).worst_index == assay::extents{3});
    CHECK(assay::compare(a.diagonal(-1), e.diagonal(-1)).worst_index == assay::extents{2});
    CHECK(assay::compare(a.topRows(3), e.topRows(3)).passed);
    CHECK(assay::compare(a.row(2), e.row(2)).passed);
}

TEST_CASE("Eigen matrices agree by their elements, whatever their order in memory") {
    const Eigen::MatrixXf square = numbered(4, 4);
    CHECK(assay::compare(row_major(square), square).passed);
    CHECK(assay::compare(square.array(), square).passed);
    CHECK(assay::compare(square.transpose(), square).cause == "layout");

    std::vector<float> twelve(12);
    std::iota(twelve.begin(), twelve.end(), 0.0F);
    using map = Eigen::Map<const Eigen::MatrixXf>;
    CHECK(assay::compare(map(twelve.data(), 2, 6), map(twelve.data(), 4, 3))
              .judgement.reason.starts_with("shapes differ"));

    using strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    const Eigen::Map<const Eigen::MatrixXf, 0, strides> spaced(twelve.data(), 2, 2, strides(6, 2));
    const std::array<std::array<float, 2>, 2> picked{{{0, 6}, {2, 8}}};
    CHECK(assay::compare(spaced, picked).passed);
}

TEST_CASE("a dense Eigen matrix meets a flat range in storage order, and a block does not meet one at all") {
    const Eigen::MatrixXf matrix = numbered(2, 2);
    const std::vector<float> by_columns{1, 11, 2, 12};
    CHECK(assay::compare(matrix, by_columns).passed);
    CHECK(assay::compare(by_columns, matrix).passed);
    CHECK(assay::compare(assay::tensor_view(matrix), by_columns).passed);
    CHECK_FALSE(assay::compare(row_major(matrix), by_columns).passed);

    const Eigen::MatrixXf larger = numbered(3, 3);
    CHECK_FALSE(assay::compare(larger.topLeftCorner(2, 2), by_columns).passed);
    CHECK(assay::compare(larger.block(1, 0, 1, 3), std::vector<float>{11, 12, 13}).passed);
    CHECK_THROWS_AS(assay::tensor_view(larger.topLeftCorner(2, 2)), assay::error);

    const support::scratch_folder folder;
    const std::filesystem::path flat = folder.write("flat.npy", "");
    assay::write_npy(by_columns, flat);
    CHECK(assay::compare(matrix, assay::stored_baseline(flat)).passed);
}

TEST_CASE("Eigen's half and bfloat16 are judged as those types") {
    const Eigen::MatrixXf exact = numbered(4, 4) / 7;
    const assay::comparison half = assay::compare(exact.cast<Eigen::half>().eval(), exact);
    const assay::comparison bfloat = assay::compare(exact.cast<Eigen::bfloat16>().eval(), exact);
    CHECK(half.passed);
    CHECK(half.judgement.limit_source == "float16 rounding");
    CHECK(bfloat.passed);
    CHECK(bfloat.judgement.limit_source == "bfloat16 rounding");
}

static_assert(!assay::comparable_tensor<decltype(Eigen::MatrixXf() + Eigen::MatrixXf())>);
static_assert(!assay::comparable_tensor<decltype((Eigen::MatrixXf() + Eigen::MatrixXf()).transpose())>);

}  // namespace
