#include <assay/tensor/npy.hpp>

#include "memory_dumps.hpp"

namespace {

using entry_span = std::span<const assay::dump_entry>;

TEST_CASE("a pairing policy decides the partners, and what it leaves out has none") {
    support::memory_dumps dumps;
    dumps.actual("x", {1, 2});
    dumps.actual("y", {3, 4});
    dumps.expected("first", {3, 4});
    dumps.expected("x", {1, 2});
    dumps.options.pairing = [](entry_span, entry_span) { return std::vector<assay::entry_match>{{1, 0}}; };
    const assay::report done = dumps.compare();
    CHECK(support::verdicts_of(done) == "first:pass x:fail x:fail");
    CHECK(to_string(done.cell(0, "actual_name")) == "y");
}

TEST_CASE("a pairing policy may not match an entry twice, or one that does not exist") {
    support::memory_dumps dumps;
    dumps.pair("a");
    dumps.pair("b");
    for (const assay::entry_match second : {assay::entry_match{0, 1}, {1, 0}, {2, 1}, {1, 2}}) {
        dumps.options.pairing = [second](entry_span, entry_span) {
            return std::vector<assay::entry_match>{{0, 0}, second};
        };
        CHECK_THROWS_WITH_AS(static_cast<void>(dumps.compare()), doctest::Contains("pairing policy"), assay::error);
    }
}

/// A file holds one tensor, which is its size.
struct size_layout {
    static std::vector<std::string> endings() { return {".size"}; }
    static assay::dump_listing list(const std::filesystem::path& file) {
        return {{{.file = file.string(), .read = [file] { return assay::tensor(std::vector{file_size(file)}, {1}); }}}};
    }
};

TEST_CASE("a layout gets the files with its ending, in a tree and alone") {
    const support::scratch_folder folder;
    const std::filesystem::path actual = folder.write("a/deep/w.SIZE", "12");
    const std::filesystem::path expected = folder.write("e/deep/w.size", "123");
    const assay::dump_options options{.layouts = {size_layout{}}};
    assay::report done;
    assay::compare_dumps(actual.parent_path().parent_path(), expected.parent_path().parent_path(), done, options);
    CHECK(support::verdicts_of(done) == "deep/w:fail");
    assay::compare_dumps(actual, folder.write("other.size", "ab"), done, options);
    CHECK(support::verdicts_of(done) == "other:pass");
}

}  // namespace
