#include <assay/io/detail/files/zip.hpp>

#include "support/support.hpp"
#include "support/zip_fixture.hpp"

#include <array>

using assay::detail::zip_archive;

TEST_CASE("a zip archive lists its members and streams them, even after it is gone") {
    const support::scratch_folder folder;
    const auto path = support::write_zip(folder / "a.zip", {{"empty", ""}, {"x/Big", std::string(3'000'000, 'x')}});
    const zip_archive archive(path);
    REQUIRE(archive.members().size() == 2);
    CHECK(archive.members()[1].size == 3'000'000);
    CHECK(archive.members()[1].compressed_size < 100'000);
    CHECK(archive.members()[1].method == assay::detail::zip_method::deflated);
    CHECK(archive.find("absent") == nullptr);
    CHECK(archive.read(*archive.find("empty"), 0).empty());
    CHECK((archive.read(*archive.find("x/big"), 3'000'000) == std::string(3'000'000, 'x')));

    auto stream = zip_archive(path).open(archive.members()[1], 3'000'000);
    std::array<char, 2> start{};
    CHECK(stream.read(start.data(), 2) == 2);
    CHECK(start == std::array{'x', 'x'});
    CHECK(stream.unread() == 2'999'998);
}

TEST_CASE("a zip member that is damaged, too large or longer than declared is refused by name") {
    const support::scratch_folder folder;
    const auto problem_with = [&](const std::string& bytes, std::uint64_t limit = 1000) {
        return support::error_of([&] {
            const zip_archive archive(folder.write("bad.zip", bytes));
            return archive.read(archive.members().at(0), limit);
        });
    };
    std::string stored = support::content_of(support::write_zip(folder / "s.zip", {{"m", "payload"}}, ZIP_CM_STORE));
    CHECK_CONTAINS(problem_with(stored, 6), "bad.zip: the member \"m\" inflates to 7 bytes, past the limit of 6");
    CHECK_CONTAINS(problem_with(stored.substr(0, 50)), "cut short");
    stored[stored.find("payload")] = 'P';
    CHECK_CONTAINS(problem_with(stored), "cannot read the member \"m\": CRC error");

    std::string lying = support::content_of(support::write_zip(folder / "d.zip", {{"m", std::string(100, 'x')}}));
    constexpr std::size_t size_field = 24;
    lying[lying.find("PK\1\2") + size_field] = 10;
    CHECK_CONTAINS(problem_with(lying), "longer than the archive says");
    CHECK_CONTAINS(support::error_of([&] { zip_archive{folder / "absent.zip"}; }), "absent.zip: cannot read");
}
