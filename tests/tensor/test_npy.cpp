#include <assay/core/detail/parallel.hpp>
#include <assay/tensor/detail/source/memory_source.hpp>
#include <assay/tensor/detail/source/reordered_source.hpp>
#include <assay/tensor/npy.hpp>

#include "support/support.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace {

std::string npy_file(const std::string& dict, std::string_view data) {
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dict.size()) + '\0' + dict + std::string(data);
}

std::vector<double> all_values(const assay::tensor& source) {
    std::vector<double> read(source.size());
    source.read(0, read);
    return read;
}

}  // namespace

TEST_CASE("an npy header may be spelled in any of Python's ways") {
    const support::scratch_folder folder;
    for (const std::string dict : {"{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }\n",
                                   R"({"shape":(2L,2L,),"fortran_order":True,"descr":">i2"})"}) {
        const auto read =
            assay::read_npy(folder.write("a.npy", npy_file(dict, std::string_view("\0\1\0\2\0\3\1\0", 8))));
        CHECK(read.shape() == assay::extents{2, 2});
        CHECK(all_values(read) == std::vector<double>{1, 3, 2, 256});
    }
}

TEST_CASE("V2 is bfloat16, and V1 needs its type named") {
    const support::scratch_folder folder;
    const auto halves = npy_file("{'descr': '<V2', 'fortran_order': False, 'shape': (4,)}",
                                 std::string_view("\0\0\x80\x3F\0\x40\x40\x40", 8));
    CHECK(all_values(assay::read_npy(folder.write("a.npy", halves))) == std::vector<double>{0, 1, 2, 3});
    const auto bytes = folder.write("b.npy", npy_file("{'descr': '<V1', 'fortran_order': False, 'shape': ()}", "~"));
    CHECK_CONTAINS(support::error_of([&] { assay::read_npy(bytes); }), "--byte-type");
    CHECK(all_values(assay::read_npy(bytes, {assay::dtype::f8_e4m3})) == std::vector<double>{448});
}

TEST_CASE("a file that lies about its size is refused before anything is allocated") {
    const support::scratch_folder folder;
    const auto problem = [&](const std::string& shape) {
        const auto path = folder.write(
            "a.npy", npy_file("{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + "}", "12345678"));
        return support::error_of([&] { assay::read_npy(path); });
    };
    CHECK_CONTAINS(problem("(2147483648,)"), "a.npy: the file is cut short");
    CHECK_CONTAINS(problem("(1,)"), "longer than its header says");
    CHECK_CONTAINS(problem("(4294967296, 4294967296)"), "no tensor can have the shape");
    CHECK_CONTAINS(problem("(-2,)"), "no tensor can have the shape");
}

TEST_CASE("every cut of an npy file is an error that names it") {
    const support::scratch_folder folder;
    const std::string whole = npy_file("{'descr': '<f4', 'fortran_order': False, 'shape': (2,)}", "12345678");
    for (std::size_t size = 0; size < whole.size(); ++size) {
        const auto path = folder.write("cut.npy", whole.substr(0, size));
        CHECK_CONTAINS(support::error_of([&] { assay::read_npy(path); }),
                       (size == 0 ? "cut.npy: the file is empty" : "cut.npy: the file is cut short"));
    }
}

TEST_CASE("what is written has NumPy's header, in row-major order") {
    const support::scratch_folder folder;
    const std::vector<std::uint8_t> by_column{'a', 'c', 'b', 'd'};
    assay::write_npy(assay::tensor_view(by_column, {2, 2}, {1, 2}), folder / "a.npy");
    const std::string written = support::content_of(folder / "a.npy");
    CHECK(written.size() == 128 + 4);
    CHECK(written.substr(10).starts_with("{'descr': '<u1', 'fortran_order': False, 'shape': (2, 2, ), }"));
    CHECK(written.ends_with(" \nabcd"));
}

TEST_CASE("any axis order reads back in row-major order, however small the slab") {
    using namespace assay::detail;
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
        assay::extents stored_shape(1 + random() % 4);
        for (std::int64_t& extent : stored_shape) extent = 1 + static_cast<std::int64_t>(random() % 6);
        std::vector<std::size_t> order(stored_shape.size());
        std::iota(order.begin(), order.end(), 0);
        std::shuffle(order.begin(), order.end(), random);
        assay::extents shape;
        assay::extents strides;
        for (const std::size_t axis : order) {
            shape.push_back(stored_shape[axis]);
            strides.push_back(row_major_strides(stored_shape)[axis]);
        }
        std::vector<double> offsets(element_count(shape));
        std::iota(offsets.begin(), offsets.end(), 0);
        const auto reordered = std::make_shared<reordered_source>(std::make_shared<memory_source>(offsets.data(), 8), 8,
                                                                  shape, strides, 8 * (1 + random() % 40));
        const std::vector<double> read = all_values(make_tensor({assay::dtype::f64, reordered}, shape));
        std::vector<double> expected;
        for (std::size_t i = 0; i < offsets.size(); ++i)
            expected.push_back(static_cast<double>(offset_of(index_at(i, shape), strides)));
        CHECK(read == expected);
    }
}

namespace {

template <class Word>
void check_large_transposition(assay::dtype type, std::mt19937& random) {
    using namespace assay::detail;
    const auto extent = [&](unsigned most) { return 1 + static_cast<std::int64_t>(random() % most); };
    const assay::extents shape{extent(70), extent(3), extent(150)};
    const assay::extents strides =
        random() % 2 == 0 ? column_major_strides(shape) : assay::extents{shape[1] * shape[2], 1, shape[1]};
    std::vector<Word> stored(element_count(shape));
    std::iota(stored.begin(), stored.end(), Word{0});
    std::vector<double> expected(stored.size());
    for (std::size_t i = 0; i < stored.size(); ++i)
        expected[i] = static_cast<double>(stored[static_cast<std::size_t>(offset_of(index_at(i, shape), strides))]);
    const auto memory = std::make_shared<memory_source>(stored.data(), sizeof(Word));
    const std::size_t slab_bytes = std::size_t{4096} << random() % 14;
    const assay::tensor in_slabs = make_tensor(
        {type, std::make_shared<reordered_source>(memory, sizeof(Word), shape, strides, slab_bytes)}, shape);
    std::vector<double> by_threads(stored.size());
    const auto read_part = [&](std::size_t part) {
        in_slabs.read(
            part * 500,
            std::span(by_threads).subspan(part * 500, std::min<std::size_t>(500, stored.size() - part * 500)));
        return part;
    };
    parallel_in_order((stored.size() + 499) / 500, 3, read_part, [](std::size_t, std::size_t) {});
    CHECK(by_threads == expected);
    CHECK(all_values(make_tensor(
              {type, std::make_shared<strided_source>(stored.data(), sizeof(Word), shape, strides, nullptr)}, shape)) ==
          expected);
}

}  // namespace

TEST_CASE("transposing in tiles and on several threads puts each element in its place") {
    std::mt19937 random(2);
    for (int trial = 0; trial < 8; ++trial) {
        check_large_transposition<std::uint8_t>(assay::dtype::u8, random);
        check_large_transposition<std::uint16_t>(assay::dtype::u16, random);
        check_large_transposition<std::uint32_t>(assay::dtype::u32, random);
        check_large_transposition<double>(assay::dtype::f64, random);
    }
}
