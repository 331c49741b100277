/// A pairing policy of your own: here, tensors pair by their place in the run, whatever they are called.
#include <assay/dump/compare.hpp>
#include <assay/tensor/npy.hpp>
#include <assay/write/pretty.hpp>

#include <filesystem>
#include <iostream>
#include <span>
#include <vector>

namespace {

std::vector<assay::entry_match> by_position(std::span<const assay::dump_entry> actual,
                                            std::span<const assay::dump_entry> expected) {
    std::vector<assay::entry_match> matches;
    for (std::size_t i = 0; i < actual.size() && i < expected.size(); ++i) matches.push_back({i, i});
    return matches;
}

}  // namespace

int main() {
    std::filesystem::create_directories("port");
    std::filesystem::create_directories("original");
    assay::write_npy(std::vector<float>{1, 2}, "port/0_gemm.npy");
    assay::write_npy(std::vector<float>{1, 2}, "original/0_linear.npy");
    const assay::summary totals =
        assay::compare_dumps("port", "original", assay::pretty_writer(std::cout), {.pairing = by_position});
    return totals.passed == 1 && totals.outcome() == assay::verdict::pass ? 0 : 1;
}
