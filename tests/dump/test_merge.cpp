#include <assay/dump/merge.hpp>
#include <assay/write/compose.hpp>
#include <assay/write/json.hpp>

#include "memory_dumps.hpp"

#include <algorithm>
#include <random>

namespace {

using shard_files = std::vector<std::filesystem::path>;

assay::any_writer merge_test_writer(assay::output destination, bool only_failed) {
    assay::json_writer writer(std::move(destination));
    return only_failed ? assay::any_writer(assay::only_failed(std::move(writer)))
                       : assay::any_writer(std::move(writer));
}

shard_files write_shards(support::memory_dumps& dumps, std::size_t count, bool only_failed = false,
                         const std::string& stem = "shard") {
    shard_files files;
    for (std::size_t index = 0; index < count; ++index) {
        dumps.options.shard = {index, count};
        files.push_back(dumps.folder() / (stem + std::to_string(index) + ".json"));
        std::ofstream file(files.back());
        dumps.compare(merge_test_writer(file, only_failed));
    }
    dumps.options.shard.reset();
    return files;
}

std::string merge_problem(const shard_files& files) {
    return support::error_of([&] { assay::merge_reports(files, assay::report()); });
}

/// One in `rarity` is zero, one NaN and one wrong; the others are a few roundings off.
void add_random_pair(support::memory_dumps& dumps, const std::string& name, std::size_t rarity, std::mt19937& random) {
    const auto kind = random() % rarity;
    if (kind >= 2) return dumps.pair(name, kind == 2 ? 0.5F : 0x1p-23F * static_cast<float>(random() % 4));
    dumps.actual(name, {kind == 0 ? 0 : std::numeric_limits<float>::quiet_NaN()});
    dumps.expected(name, {0});
}

/// Ranks and steps in which tensors are lost or faulty as often as `random` likes.
void fill_at_random(support::memory_dumps& dumps, std::mt19937& random) {
    const auto rarity = 5 + random() % 40;
    const auto lost_in_ten = random() % 3 == 0 ? random() % 11 : 0;
    for (int part = 0; part < 6; ++part) {
        dumps.step = part / 3;
        dumps.rank = part % 3;
        for (int i = 0; i < 8; ++i) {
            const std::string name =
                "op" + std::to_string(i / 2 + dumps.rank * 4) + (i % 2 == 0 ? ".input.0" : ".output.0");
            if (random() % 10 >= lost_in_ten) {
                add_random_pair(dumps, name, rarity, random);
            } else {
                random() % 2 == 0 ? dumps.actual(name, {1}) : dumps.expected(name, {1});
            }
        }
    }
}

}  // namespace

TEST_SUITE_BEGIN("dump merge");

TEST_CASE("merged shards are byte for byte the report of one run") {
    std::mt19937 random(3);
    for (int round = 0; round < 30; ++round) {
        CAPTURE(round);
        support::memory_dumps dumps;
        fill_at_random(dumps, random);
        dumps.options.allow_missing = random() % 2 == 0;
        for (const std::string start : {"op0.", "op9.", "none"})
            dumps.options.names.watched.push_back(
                {start, [start](std::string_view name) { return name.starts_with(start); }});
        const bool only_failed = round % 2 == 0;
        shard_files files = write_shards(dumps, 1 + random() % 8, only_failed);
        std::shuffle(files.begin(), files.end(), random);

        std::ostringstream whole;
        std::ostringstream merged;
        dumps.compare(merge_test_writer(whole, only_failed));
        assay::merge_reports(files, assay::json_writer(merged));
        REQUIRE(merged.str() == whole.str());
        CHECK_CONTAINS(merged.str(), "no name matches none");
    }
}

TEST_CASE("shards take whole ranks and steps, as evenly as can be, and an empty one passes") {
    support::memory_dumps dumps;
    for (dumps.rank = 0; dumps.rank < 7; ++dumps.rank) {
        dumps.pair("a");
        dumps.pair("b");
    }
    const auto rows_of = [&](std::size_t index, std::size_t count) {
        dumps.options.shard = {index, count};
        const assay::summary totals = dumps.compare().summary;
        CHECK(totals.outcome() == assay::verdict::pass);
        return totals.total();
    };
    CHECK(std::array{rows_of(0, 3), rows_of(1, 3), rows_of(2, 3)} == std::array<std::size_t, 3>{6, 4, 4});
    CHECK(rows_of(99, 100) == 0);
}

TEST_CASE("a shard that compared nothing is an error, but not once others have compared something") {
    support::memory_dumps dumps;
    dumps.options.allow_missing = true;
    dumps.pair("x");
    dumps.rank = 1;
    dumps.expected("x", {1});
    const shard_files files = write_shards(dumps, 2);
    CHECK(assay::read_report(files[1], assay::report()).errors == 1);
    assay::report merged;
    assay::merge_reports(files, merged);
    CHECK(support::verdicts_of(merged) == "x:pass x:skip");
    CHECK(merged.summary.outcome() == assay::verdict::pass);
}

TEST_CASE("shards that are all empty merge into an error") {
    support::memory_dumps dumps;
    CHECK(assay::merge_reports(write_shards(dumps, 2), assay::report()).errors == 1);
}

TEST_CASE("a merge refuses reports that are not all the shards of one run") {
    support::memory_dumps dumps;
    for (dumps.rank = 0; dumps.rank < 4; ++dumps.rank) dumps.pair("x", 1);
    shard_files files = write_shards(dumps, 4);
    const auto with_last_redone = [&](std::size_t count) {
        files.back() = write_shards(dumps, count, false, "again").back();
        return merge_problem(files);
    };

    SUBCASE("missing") { CHECK_CONTAINS(merge_problem({files[0], files[3]}), "shards 1-2 of 4 are missing"); }
    SUBCASE("repeated") { CHECK_CONTAINS(merge_problem({files[0], files[1], files[1]}), "shard 1 is repeated"); }
    SUBCASE("another count") { CHECK_CONTAINS(with_last_redone(5), "the number of shards differs: 5 here, but 4 in"); }
    SUBCASE("another precision") {
        dumps.options.precision = assay::dtype::tf32;
        CHECK_CONTAINS(with_last_redone(4), "\"precision\" differs");
    }
    SUBCASE("a dump that has grown") {
        dumps.pair("x");
        CHECK_CONTAINS(with_last_redone(4), "ranks 0-4");
    }
    SUBCASE("no shard") {
        dumps.compare(assay::json_writer(assay::output::atomic_file(files[2])));
        CHECK_CONTAINS(merge_problem(files), "shard2.json: this report is not a shard");
    }
    SUBCASE("cut short") {
        std::filesystem::resize_file(files[2], std::filesystem::file_size(files[2]) - 50);
        CHECK_CONTAINS(merge_problem(files), "cut short");
    }
    SUBCASE("a row removed") {
        std::string text = support::content_of(files[2]);
        const std::size_t row = text.find("\n  {");
        std::ofstream(files[2]) << text.erase(row, text.find('\n', row + 1) - row);
        CHECK_CONTAINS(merge_problem(files), "do not match the summary");
    }
}

TEST_CASE("a merge warns when only some shards kept their passed rows") {
    support::memory_dumps dumps;
    for (dumps.rank = 0; dumps.rank < 2; ++dumps.rank) dumps.pair("x");
    const shard_files files{write_shards(dumps, 2)[0], write_shards(dumps, 2, true, "brief")[1]};
    const assay::summary totals = assay::merge_reports(files, assay::report());
    CHECK(totals.passed == 2);
    CHECK_CONTAINS(totals.warnings.at(0), "brief1.json holds only its failures");
}

TEST_CASE("one report that is no shard is passed on as it is") {
    support::memory_dumps dumps;
    dumps.pair("x", 1);
    dumps.compare(assay::json_writer(assay::output::atomic_file(dumps.folder() / "whole.json")));
    std::ostringstream copy;
    CHECK(assay::merge_reports({dumps.folder() / "whole.json"}, assay::json_writer(copy)).failed == 1);
    CHECK(copy.str() == support::content_of(dumps.folder() / "whole.json"));
}

TEST_CASE("a shard is I/N with I from 0") {
    CHECK(assay::parse_shard("3/8") == assay::shard{3, 8});
    for (const char* bad : {"8/8", "0/0", "-1/2", "1", "1/2/3", "a/b", "", "0/99999999999"})
        CHECK_THROWS_AS(assay::parse_shard(bad), assay::error);
}

TEST_SUITE_END();
