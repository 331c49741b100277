#include <assay/io/interruption.hpp>
#include <assay/io/path_guard.hpp>

#include "support/support.hpp"

#include <array>

namespace {

/// What a guard says to reading `input` and writing a report to `output`, which must not depend on their order.
std::string guard_verdict(const std::filesystem::path& input, const std::filesystem::path& output) {
    std::array<assay::path_guard, 2> guards;
    guards[0].reads(input);
    guards[1].writes_report(output);
    std::string said = support::error_of([&] { guards[0].writes_report(output); });
    CHECK(support::error_of([&] { guards[1].reads(input); }) == said);
    return said;
}

}  // namespace

TEST_CASE("an input is no output, however it is spelled or linked") {
    const support::scratch_folder folder;
    const std::filesystem::path input = folder.write("in.csv", "a\n");
    std::filesystem::create_symlink("in.csv", folder / "soft.md");
    std::filesystem::create_hard_link(input, folder / "hard.md");
    for (const char* name : {"in.csv", "./in.csv", "soft.md", "hard.md"}) {
        CHECK_CONTAINS(guard_verdict(input, folder / name), "this is an input");
    }
    CHECK(guard_verdict(input, folder / "other.csv") == "(nothing was thrown)");
}

TEST_CASE("data in an input folder is no output, but an earlier report there is") {
    const support::scratch_folder folder;
    const std::filesystem::path dump = folder / "dump";
    CHECK_CONTAINS(guard_verdict(dump, folder.write("dump/rank0/statistic.csv", "Op\n")), "a file of the input");
    CHECK(guard_verdict(dump, folder.write("dump/r.csv", "name,verdict,message\r\n")) == "(nothing was thrown)");

    const std::filesystem::path outside = folder.write("elsewhere/dump.json", "{}");
    CHECK(guard_verdict(dump, outside) == "(nothing was thrown)");
    std::filesystem::create_directory_symlink("../elsewhere", dump / "rank1");
    CHECK_CONTAINS(guard_verdict(dump, outside), "a file of the input");
}

TEST_CASE("a file that does not exist yet is not written twice") {
    const support::scratch_folder folder;
    assay::path_guard guard;
    guard.writes(folder / "r.csv");
    CHECK_CONTAINS(support::error_of([&] { guard.writes(folder / "./r.csv"); }), "would be written twice, also as");
}

#if defined(__linux__)
TEST_CASE("only assay's own open temporary files are removed on interruption") {
    const support::scratch_folder folder;
    const std::fstream temporary(folder.write(".assay-1-0.tmp", ""));
    const std::fstream users(folder.write("mine.tmp", ""));
    folder.write(".assay-2-0.tmp", "another process's");
    assay::remove_temporary_files();
    CHECK_FALSE(std::filesystem::exists(folder / ".assay-1-0.tmp"));
    CHECK(std::filesystem::exists(folder / "mine.tmp"));
    CHECK(std::filesystem::exists(folder / ".assay-2-0.tmp"));
}
#endif
