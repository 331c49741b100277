#include <assay/io/detail/files/folder.hpp>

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
                                   {"broken", entry_kind::file},
                                   {"step9", entry_kind::folder},
                                   {"step10", entry_kind::folder},
                                   {"latest", entry_kind::linked_folder},
                                   {"pipe", entry_kind::special}});
    CHECK(assay::detail::read_folder(folder.path()).folders == std::vector<std::string>{"latest", "step9", "step10"});

    int visits = 0;
    assay::detail::for_each_entry(folder.path(), [&](auto, auto) { return ++visits < 2; });
    CHECK(visits == 2);
    CHECK_CONTAINS(support::error_of([&] { assay::detail::read_folder(folder / "absent"); }), "absent: cannot read");
}
