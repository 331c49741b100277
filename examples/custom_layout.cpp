/// A dump layout of your own: here, a folder whose order.txt has a line "NAME FILE" for each tensor, in run order.
#include <assay/dump/compare.hpp>
#include <assay/tensor/npy.hpp>
#include <assay/write/pretty.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

struct listed_layout {
    static bool recognizes(const std::filesystem::path& root) { return exists(root / "order.txt"); }

    /// A part is one rank and step. This layout has just one. With `claims`, files that it leaves out are noticed.
    static std::vector<assay::dump_part> parts(const std::filesystem::path& root) {
        return {{.list =
                     [root] {
                         assay::dump_listing listing;
                         std::ifstream order(root / "order.txt");
                         for (std::string name, file; order >> name >> file;) {
                             listing.entries.push_back({.name = name, .file = (root / file).string()});
                         }
                         listing.used_files = {(root / "order.txt").string()};
                         return listing;
                     },
                 .claims = {root.string()}}};
    }
};

namespace {

void save_run(const std::filesystem::path& folder, const std::vector<float>& hidden) {
    create_directories(folder);
    assay::write_npy(hidden, folder / "b.npy");
    const std::vector<float> output{hidden[0] + hidden[1]};
    assay::write_npy(output, folder / "a.npy");
    std::ofstream(folder / "order.txt") << "hidden b.npy\noutput a.npy\n";
}

}  // namespace

int main() {
    save_run("listed/actual", {1, 0});
    save_run("listed/expected", {1, 2});
    const assay::summary totals = assay::compare_dumps("listed/actual", "listed/expected",
                                                       assay::pretty_writer(std::cout), {.layouts = {listed_layout{}}});
    return totals.failed == 2 && totals.highlight && totals.highlight->row.name == "hidden" ? 0 : 1;
}
