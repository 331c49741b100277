#include <assay/baseline/discovery.hpp>

#include "support/support.hpp"

TEST_CASE("an earlier axis outranks all later ones") {
    const assay::dotted_naming naming{.stem = "gemm", .ending = ".npy"};
    const assay::platform run{{"device", "gpu"}, {"os", "Linux"}};
    CHECK(naming.candidates(run) ==
          std::vector<std::string>{"gemm.linux.gpu.npy", "gemm.linux.npy", "gemm.gpu.npy", "gemm.npy"});
    CHECK(naming.new_name(run) == "gemm.linux.gpu.npy");

    const support::scratch_folder folder;
    CHECK_FALSE(assay::find_baseline(folder.path(), run, naming));
    folder.write("gemm.gpu.npy", "");
    folder.write("gemm.linux.npy", "");
    CHECK(assay::find_baseline(folder.path(), run, naming) == folder / "gemm.linux.npy");
}

TEST_CASE("a misspelt platform is an error, not a reason to use the general baseline") {
    const assay::dotted_naming naming;
    CHECK_CONTAINS(support::error_of([&] { (void)naming.candidates({{"device", "gpo"}}); }), "expected cpu or gpu");
    CHECK_CONTAINS(support::error_of([&] { (void)naming.candidates({{"arch", "arm"}}); }), "no axis \"arch\"");
    const assay::dotted_naming open{.axes = {{"arch"}}};
    CHECK_CONTAINS(support::error_of([&] { (void)open.candidates({{"arch", "../x"}}); }), "expected a word");
}

TEST_CASE("a name is read back into its axes") {
    const assay::dotted_naming naming;
    CHECK(naming.parse("baseline.txt") == assay::platform{});
    CHECK(naming.parse("baseline.linux.gpu.txt") == assay::platform{{"os", "linux"}, {"device", "gpu"}});
    for (const char* other : {"baseline.gpu.linux.txt", "baseline2.txt", "baseline..txt", "baseline.txt.bak"}) {
        CHECK_FALSE(naming.parse(other));
    }
}

TEST_CASE("a walk finds nested tests once each, through link loops") {
    const support::scratch_folder tree;
    for (const char* file : {"b/marker", "b/baseline.txt", "b/in/marker", "b/in/baseline.gpu.txt", "c/baseline.txt"}) {
        tree.write(file, "");
    }
    std::filesystem::create_directory_symlink("..", tree / "b/loop");
    std::filesystem::create_directory_symlink("b", tree / "alias");
    std::filesystem::create_symlink("self", tree / "self");

    const assay::log_listing found = assay::find_logs(tree.path(), assay::dotted_naming{.marker = "marker"});
    REQUIRE(found.logs.size() == 2);
    CHECK(found.logs[0].path == "b/baseline.txt");
    CHECK(found.logs[1].test == "b/in");
    CHECK(found.logs[1].platform == assay::platform{{"device", "gpu"}});
    CHECK(found.unreadable.empty());
    CHECK(assay::find_logs(tree.path()).logs.size() == 3);
    CHECK_CONTAINS(support::error_of([&] { assay::find_logs(tree / "absent"); }), "absent: cannot list");
}
