#include <assay/io/detail/files/tree_walk.hpp>

#include "support/support.hpp"

#include <map>

TEST_CASE("a folder's entries are told apart by what they lead to") {
    using assay::detail::entry_kind;
    const support::scratch_folder folder;
    for (const char* name : {"log", "._log", "step10/a", "step9/a"}) folder.write(name, "");
    std::filesystem::create_symlink("step9", folder / "latest");
    std::filesystem::create_symlink("absent", folder / "broken");
    REQUIRE(::mkfifo((folder / "pipe").c_str(), 0600) == 0);

    std::map<std::string, entry_kind> kinds;
    assay::detail::for_each_entry(folder.path(),
                                  [&](auto name, auto kind) { return kinds.emplace(name, kind).second; });
    CHECK(kinds == decltype(kinds){{"log", entry_kind::file},
                                   {"broken", entry_kind::dead_link},
                                   {"step9", entry_kind::folder},
                                   {"step10", entry_kind::folder},
                                   {"latest", entry_kind::linked_folder},
                                   {"pipe", entry_kind::special}});
    CHECK(assay::detail::folders_in(folder.path()) == std::vector<std::string>{"latest", "step9", "step10"});

    int visits = 0;
    assay::detail::for_each_entry(folder.path(), [&](auto, auto) { return ++visits < 2; });
    CHECK(visits == 2);
    CHECK_CONTAINS(support::error_of([&] { assay::detail::files_in(folder / "absent"); }), "absent: cannot read");
}

TEST_CASE("a snapshot stands in for its own folder, and only while it is in use") {
    using namespace assay::detail;
    const support::scratch_folder folder;
    const std::string root = path_text(folder.path());
    std::filesystem::create_directories(folder.path() / "early" / "inner");
    const std::optional<folder_snapshot> snapshot = snapshot_of(root);
    std::filesystem::create_directory(folder.path() / "late");
    {
        const snapshot_in_use listed(snapshot);
        CHECK(folders_in(root) == std::vector<std::string>{"early"});
        CHECK(folders_in(path_in(root, "early")) == std::vector<std::string>{"inner"});
    }
    CHECK(folders_in(root) == std::vector<std::string>{"early", "late"});
    CHECK(!snapshot_of(path_in(root, "absent")));
}

TEST_CASE("a walk follows links to folders never, once or in every way, and none in a circle") {
    using assay::detail::folder_links;
    const support::scratch_folder folder;
    for (const char* name : {"tree/step10/a", "tree/step9/deep/a", "outside/a"}) folder.write(name, "");
    std::filesystem::create_symlink("step9", folder / "tree/latest");
    std::filesystem::create_symlink("../outside", folder / "tree/more");
    std::filesystem::create_symlink("..", folder / "tree/step9/up");

    const auto visited = [&](folder_links links) {
        std::string prefixes;
        for (assay::detail::tree_walk walk(folder / "tree", links); const auto each = walk.next();) {
            CHECK_FALSE(each->problem);
            prefixes += each->prefix + std::to_string(each->entries.size()) + ' ';
        }
        return prefixes;
    };
    CHECK(visited(folder_links::skip) == "4 step9/2 step9/deep/1 step10/1 ");
    CHECK(visited(folder_links::once) == "4 step9/2 step9/deep/1 step10/1 more/1 ");
    CHECK(visited(folder_links::every_way) == "4 latest/2 latest/deep/1 more/1 step9/2 step9/deep/1 step10/1 ");
    CHECK(assay::detail::tree_walk(folder / "absent", folder_links::once).next()->problem);
}
