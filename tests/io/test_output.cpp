#include <assay/io/output.hpp>

#include <support/file_size_limit.hpp>
#include <support/support.hpp>

TEST_CASE("an atomic file leaves the old one in place until it is closed") {
    const support::scratch_folder folder;
    const auto path = folder.write("out", "old");
    auto out = assay::output::atomic_file(path);
    out.write(std::string(200'000, 'x'));
    CHECK(support::content_of(path) == "old");

    SUBCASE("closed") {
        out.close();
        CHECK(support::content_of(path) == std::string(200'000, 'x'));
    }
    SUBCASE("dropped") {
        { const assay::output dropped = std::move(out); }
        CHECK(support::content_of(path) == "old");
        CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
    }
}

TEST_CASE("an atomic file keeps the old one's permissions, and a link to it stays a link") {
    namespace fs = std::filesystem;
    const support::scratch_folder folder;
    const fs::perms shared = fs::perms::owner_all | fs::perms::group_write;
    fs::permissions(folder.write("real", "old"), shared);
    fs::create_symlink("real", folder / "link");
    auto out = assay::output::atomic_file(folder / "link");
    out.write("new");
    out.close();
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(support::content_of(folder / "real") == "new");
    CHECK(fs::status(folder / "real").permissions() == shared);
}

TEST_CASE("an atomic file that could never be put in place is refused at once") {
    const support::scratch_folder folder;
    std::filesystem::create_symlink("circle", folder / "circle");
    for (const std::string& name : {std::string("circle"), std::string("absent/out"), std::string(300, 'x')}) {
        CHECK_CONTAINS(support::error_of([&] { assay::output::atomic_file(folder / name); }), "cannot write");
    }
}

TEST_CASE("an atomic file that appends starts from a copy of the old one") {
    const support::scratch_folder folder;
    const std::string old(150'000, 'o');
    auto out = assay::output::atomic_file(folder.write("out", old), {.append = true});
    out.write("new");
    CHECK(support::content_of(folder / "out") == old);
    out.close();
    CHECK(support::content_of(folder / "out") == old + "new");
}

TEST_CASE("a live file is a whole document after each checkpoint") {
    const support::scratch_folder folder;
    auto out = assay::detail::output_sink::live_file(folder.write("out", "a longer, older file"), false, 1);
    out.write("[1");
    CHECK(out.checkpoint(" ...]"));
    CHECK(support::content_of(folder / "out") == "[1 ...]");
    out.write(",2");
    out.checkpoint("]");
    CHECK(support::content_of(folder / "out") == "[1,2]");
    out.patch(1, "7");
    CHECK(support::content_of(folder / "out") == "[7,2]");
}

TEST_CASE("a live file in batches holds whole batches") {
    const support::scratch_folder folder;
    auto out = assay::output::live_file(folder / "out", {.rows_per_batch = 2});
    for (const char* line : {"h", "1", "2", "3"}) {
        out.write(line);
        out.checkpoint();
    }
    CHECK(support::content_of(folder / "out") == "h12");
    out.close();
    CHECK(support::content_of(folder / "out") == "h123");
}

TEST_CASE("appending can resume before a trailer, but only one that is there") {
    const support::scratch_folder folder;
    auto out = assay::detail::output_sink::live_file(folder.write("out", "[1]"), true, 1);
    CHECK_FALSE(out.resume_before("}"));
    CHECK(out.resume_before("]"));
    out.write(",2]");
    out.close();
    CHECK(support::content_of(folder / "out") == "[1,2]");
}

TEST_CASE("a second live output to one file is refused and harms nothing") {
    const support::scratch_folder folder;
    auto first = assay::output::live_file(folder / "out");
    first.write("row");
    first.checkpoint();
    CHECK_CONTAINS(support::error_of([&] { assay::output::live_file(folder / "out"); }), "another report");
    CHECK(support::content_of(folder / "out") == "row");
}

TEST_CASE("a full disk leaves a live file at its last whole document") {
    const support::scratch_folder folder;
    auto out = assay::output::live_file(folder / "out");
    out.write("[1");
    out.checkpoint("]");
    out.write(",123456789");
    const std::string problem = support::error_with_file_size_limit(6, [&] { out.checkpoint("]"); });
    CHECK_CONTAINS(problem, "out: cannot write");
    CHECK(support::content_of(folder / "out") == "[1]");
}

TEST_CASE("a stream that is to be patched gets nothing until the end") {
    std::ostringstream stream;
    assay::detail::output_sink out(stream);
    out.expect_patches();
    out.write(std::string(200'000, '0'));
    CHECK(stream.str().empty());
    out.patch(0, "1");
    out.close();
    CHECK(stream.str().starts_with("100"));
}

TEST_CASE("a stream that has failed is an error") {
    std::ostringstream stream;
    stream.setstate(std::ios::badbit);
    assay::output out(stream);
    out.write("x");
    CHECK_CONTAINS(support::error_of([&] { out.close(); }), "cannot write");
}
