#include <assay/baseline/cntk_naming.hpp>
#include <assay/baseline/discovery.hpp>
#include <assay/baseline/glob_naming.hpp>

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
    CHECK_CONTAINS(support::error_of([&] { assay::find_logs(tree / "absent"); }), "absent: cannot read");
}

TEST_CASE("CNTK's os outranks its flavor, which outranks the card") {
    const assay::cntk_naming naming;
    const support::scratch_folder test;
    for (const std::string middle : {"cpu", "gpu", "gpu.cc6", "debug.gpu.cc5", "windows.gpu"}) {
        test.write("baseline." + middle + ".txt", "");
    }
    const auto best = [&](const char* os, const char* flavor, const char* device, const char* cc) {
        const assay::platform run{{"os", os}, {"flavor", flavor}, {"device", device}, {"cc", cc}};
        return assay::require_baseline(test.path(), run, naming).filename();
    };
    CHECK(best("linux", "debug", "gpu", "5") == "baseline.debug.gpu.cc5.txt");
    CHECK(best("linux", "release", "gpu", "5") == "baseline.gpu.txt");
    CHECK(best("linux", "release", "gpu", "6") == "baseline.gpu.cc6.txt");
    CHECK(best("windows", "release", "gpu", "6") == "baseline.windows.gpu.txt");
    CHECK(best("linux", "debug", "cpu", "6") == "baseline.cpu.txt");
    CHECK(naming.parse("a/baseline.gpu.cc6.txt") == assay::platform{{"device", "gpu"}, {"cc", "6"}});
    CHECK_FALSE(naming.parse("baseline.cpu.cc6.txt"));
}

TEST_CASE("a glob describes the end of a path, and keeps its axes") {
    const assay::glob_naming naming({"{model}-{seed}/?*.log"});
    CHECK(naming.parse("old/resnet-50-3/a.LOG") == assay::platform{{"model", "resnet-50"}, {"seed", "3"}});
    CHECK_FALSE(naming.parse("resnet-3/deeper/a.log"));
    CHECK_FALSE(naming.parse("resnet-/a.log"));
    CHECK_FALSE(naming.parse("a.log"));
    CHECK_CONTAINS(support::error_of([] { assay::glob_naming({"*.{log,out}"}); }), "one name between");
    CHECK_CONTAINS(support::error_of([] { assay::glob_naming({"runs/**/a.log"}); }), "has **");
}

TEST_CASE("a glob with many stars does not try every way to share out a name") {
    const assay::glob_naming naming({"b*a*a*a*a*a*a*a*a*a*a*a*a*", "*a*a*a*a*a*a*a*a*a*a*a*a*b"});
    CHECK_FALSE(naming.parse(std::string(200, 'a')));
    CHECK(naming.parse(std::string(200, 'a') + 'b'));
}
