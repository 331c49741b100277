#include <assay/dump/all_layouts.hpp>
#include <assay/tensor/npy.hpp>

#include "memory_dumps.hpp"

#include <random>

namespace {

/// Two equal trees, with a count of what each of their entries must end as.
struct twin_trees {
    support::scratch_folder folder;
    std::size_t judged = 0;
    std::size_t left_out = 0;
    std::size_t no_tensor = 0;
    std::size_t not_compared = 0;

    void add_text(const std::string& name, const std::string& text, std::size_t& count) const {
        for (const std::string side : {"a/", "e/"}) static_cast<void>(folder.write(side + name, text));
        ++count;
    }

    void add_npy(const std::string& name, std::size_t& count) const {
        for (const std::string side : {"a/", "e/"})
            assay::write_npy(std::vector<float>{1, 2}, folder.write(side + name, ""));
        ++count;
    }

    void add_dead_link(const std::string& name) {
        for (const std::string side : {"a/", "e/"}) {
            const std::filesystem::path link = folder.write(side + name, "");
            remove(link);
            create_symlink("nowhere", link);
        }
        ++not_compared;
    }

    void add_any(const std::string& stem, std::mt19937& random) {
        switch (random() % 9) {
            case 0: return add_npy(stem + ".npy", judged);
            case 1: return add_npy(stem + "_unwanted.npy", left_out);
            case 2: return add_text(stem + "_unwanted.h5", "?", left_out);
            case 3: return add_text(stem + ".log", "step 1", no_tensor);
            case 4: return add_text(stem + ".json", R"({"hidden_size": 64})", no_tensor);
            case 5: return add_text(stem + ".txt", "0.25 0.5\n", not_compared);
            case 6: return add_text(stem + ".npy.gz", "?", not_compared);
            case 7: return add_text(stem, std::string(8, '\0'), not_compared);
            default: return add_dead_link(stem);
        }
    }
};

TEST_CASE("every entry of a random tree is judged, left out, no tensor or not compared, whatever its layout") {
    const std::array<std::string, 9> places{"",
                                            "deep/er/",
                                            "step0/",
                                            "step0/rank0/",
                                            "step0/rank0/dump_tensor_data/",
                                            "rank_0/",
                                            "rank_0/net/0/0/",
                                            "rank_0/net/0/0/sub/",
                                            "rank_0/net/0/constants/"};
    std::mt19937 random(15);
    for (int trial = 0; trial < 60; ++trial) {
        CAPTURE(trial);
        twin_trees trees;
        if (trial % 3 == 0) trees.add_npy("plain.npy", trees.judged);
        if (trial % 3 == 1)
            trees.add_npy("rank_0/net/0/0/Add.Add-op0.0.0.1700000000000000.output.0.ND.npy", trees.judged);
        if (trial % 3 == 2)
            trees.add_text("step0/rank0/dump.json", R"({"data": {"f": {"output": [{"type": "int", "value": 1}]}}})",
                           trees.judged);
        for (int i = 0; i < 12; ++i)
            trees.add_any(places.at(random() % places.size()) + "file" + std::to_string(i), random);

        assay::dump_options options{.min_paired = 0, .layouts = assay::all_layouts()};
        options.names.select = [](std::string_view name) { return name.find("unwanted") == std::string_view::npos; };
        assay::report done;
        assay::compare_dumps(trees.folder / "a", trees.folder / "e", done, options);

        CHECK(done.summary.passed == trees.judged);
        CHECK(done.summary.skipped == trees.not_compared);
        CHECK(done.rows.size() == trees.judged + trees.not_compared);
        CHECK(support::field_of(done, "not_compared") == std::to_string(trees.not_compared));
        CHECK(support::field_of(done, "left_out") == std::to_string(trees.left_out));
        CHECK(support::field_of(done, "other_files") == std::to_string(2 * trees.no_tensor));
        CHECK(support::field_of(done, "paired") == std::to_string(trees.judged));
    }
}

TEST_CASE("memory that runs out while a dump is listed is an error that names the dump") {
    struct hungry_layout {
        static bool recognizes(const std::filesystem::path&) { return true; }
        static std::vector<assay::dump_part> parts(const std::filesystem::path&) {
            return {{.list = []() -> assay::dump_listing { throw std::bad_alloc(); }}};
        }
    };
    const support::scratch_folder folder;
    const std::filesystem::path dump = folder.write("large.dump", "");
    CHECK_THROWS_WITH_AS(assay::compare_dumps(dump, dump, assay::report(), {.layouts = {hungry_layout()}}),
                         doctest::Contains("large.dump: out of memory"), assay::error);
}

}  // namespace
