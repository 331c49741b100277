#include <assay/dump/capture.hpp>
#include <assay/dump/compare.hpp>
#include <assay/dump/merge.hpp>
#include <assay/tensor/npy.hpp>
#include <assay/write/json.hpp>

#include <support/file_size_limit.hpp>
#include <support/support.hpp>
#include <sys/wait.h>

#include <array>
#include <map>
#include <numeric>
#include <random>
#include <thread>

namespace capture_tests {

using std::filesystem::path;
using texts = std::vector<std::string>;

std::vector<float> counting(std::size_t size, float first = 1) {
    std::vector<float> values(size);
    std::iota(values.begin(), values.end(), first);
    return values;
}

std::vector<double> values_of(const assay::dump_entry& entry) {
    const assay::tensor read = entry.read();
    std::vector<double> values(read.size());
    read.read(0, values);
    return values;
}

assay::dump_listing only_step_of(const path& folder) {
    const std::vector<assay::dump_part> parts = assay::capture_layout::parts(folder);
    REQUIRE(parts.size() == 1);
    return parts[0].list();
}

std::vector<std::int64_t> ranks_of(const path& folder) {
    std::vector<std::int64_t> ranks;
    for (const assay::dump_part& part : assay::capture_layout::parts(folder)) ranks.push_back(part.rank.value_or(-1));
    return ranks;
}

assay::report compared(const path& actual, const path& expected, const assay::dump_options& options = {}) {
    assay::report kept;
    assay::compare_dumps(actual, expected, kept, options);
    return kept;
}

/// Each name, with 1 to 8 as its values, and those from `first_wrong` on doubled. "" is a new step.
void write_run(const path& folder, const texts& names, const assay::capture_options& options = {},
               std::size_t first_wrong = 1000) {
    assay::capture run(folder, options);
    for (std::size_t i = 0; i < names.size(); ++i) {
        std::vector<float> values = counting(8);
        for (float& each : values) each *= i >= first_wrong ? 2.0F : 1.0F;
        names[i].empty() ? run.next_step() : run.add(names[i], values);
    }
}

TEST_CASE("a capture gives back names, order, shapes, values and source lines") {
    const support::scratch_folder scratch;
    const std::vector<float> matrix = counting(6);
    const std::string odd_name = "a\tb\nc\\d\r=\xFF";
    unsigned line = 0;
    {
        assay::capture run(scratch / "deep/run", {.precision = assay::dtype::tf32});
        line = __LINE__ + 1;
        run.add("z", assay::tensor_view(matrix.data(), {3, 2}, {1, 3}));
        run.add(odd_name, std::int64_t{7}, {.source = {"model.py", 12}});
        run.add("z", std::array{0.5, 1.5}, {.precision = assay::dtype::f16});
        run.add("none", assay::tensor_view(matrix.data(), {2, 0}));
    }
    const assay::dump_listing listed = only_step_of(scratch / "deep/run");
    CHECK(listed.problems.empty());
    REQUIRE(listed.entries.size() == 4);
    const auto& entries = listed.entries;
    CHECK(entries[0].read().shape() == assay::extents{3, 2});
    CHECK(values_of(entries[0]) == std::vector<double>{1, 4, 2, 5, 3, 6});
    CHECK(entries[0].computed_as == assay::dtype::tf32);
    CHECK(entries[0].origin->source == __FILE__ ":" + std::to_string(line));
    CHECK(entries[1].name == odd_name);
    CHECK(entries[1].read().shape().empty());
    CHECK(entries[1].read().type() == assay::dtype::i64);
    CHECK_FALSE(entries[1].computed_as);
    CHECK(entries[1].origin->source == "model.py:12");
    CHECK(values_of(entries[2]) == std::vector{0.5, 1.5});
    CHECK(entries[2].computed_as == assay::dtype::f16);
    CHECK(entries[3].read().shape() == assay::extents{2, 0});
}

TEST_CASE("a capture stores repeated values once, and never takes changed ones for them") {
    const support::scratch_folder scratch;
    std::mt19937 random(16);
    std::vector<float> values = counting(100'000);
    std::vector<std::vector<float>> added;
    std::size_t changes = 0;
    assay::capture run(scratch.path());
    for (int i = 0; i < 20; ++i) {
        if (i != 0 && random() % 2 == 0) values[random() % values.size()] = -static_cast<float>(++changes);
        run.add("x", added.emplace_back(values));
    }
    run.close();
    CHECK(file_size(scratch / "capture.data") == (changes + 1) * 400'000);
    const assay::dump_listing listed = only_step_of(scratch.path());
    REQUIRE(listed.entries.size() == added.size());
    for (std::size_t i = 0; i < added.size(); ++i) {
        listed.entries[i].read().read_bytes(0, std::as_writable_bytes(std::span(values)));
        CHECK((values == added[i]));
    }
}

TEST_CASE("threads that add to one capture lose nothing") {
    const support::scratch_folder scratch;
    assay::capture run(scratch.path());
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (int thread = 0; thread < 4; ++thread) {
        threads.emplace_back([&run, thread] {
            for (int i = 0; i < 200; ++i) run.add(std::to_string(thread), std::array{thread, i});
        });
    }
    for (std::thread& each : threads) each.join();
    run.close();
    std::map<std::string, double> counts;
    for (const assay::dump_entry& entry : only_step_of(scratch.path()).entries)
        REQUIRE(values_of(entry) == std::vector{std::stod(entry.name), counts[entry.name]++});
    CHECK(counts == std::map<std::string, double>{{"0", 200}, {"1", 200}, {"2", 200}, {"3", 200}});
}

TEST_CASE("a capture that ends early keeps its tensors, and fails with the reason") {
    const support::scratch_folder scratch;
    write_run(scratch / "whole", {"a", "b", "c"});
    const auto start = [&] {
        assay::capture run(scratch / "cut");
        run.add("a", counting(8));
        run.add("b", counting(8));
        return run;
    };
    std::string expected = "the run ended early, or is still going, after b";
    SUBCASE("by a kill") {
        const pid_t child = ::fork();
        if (child == 0) {
            const assay::capture run = start();
            std::raise(SIGKILL);
        }
        REQUIRE(::waitpid(child, nullptr, 0) == child);
    }
    SUBCASE("by a full disk, even if there is room again") {
        assay::capture run = start();
        CHECK_CONTAINS(support::error_with_file_size_limit(4096, [&] { run.add("large", counting(2000)); }),
                       "capture.data: cannot write");
        CHECK_THROWS_AS(run.add("c", counting(8)), assay::error);
        CHECK_THROWS_AS(run.close(), assay::error);
    }
    SUBCASE("by an exception") {
        support::error_of([&] {
            const assay::capture run = start();
            throw assay::error("the engine failed");
        });
        expected = "the run ended early (an exception was thrown), after b";
    }
    const assay::report result = compared(scratch / "cut", scratch / "whole");
    CHECK(to_string(result.summary) == "1 error, 2 passed");
    CHECK_CONTAINS(result.rows.at(0).message, expected.c_str());
    CHECK(compared(scratch / "cut", scratch / "cut").summary.outcome() == assay::verdict::error);
}

TEST_CASE("a capture that is cut at any byte passes no comparison, and fails no tensor that it has") {
    const support::scratch_folder scratch;
    write_run(scratch / "whole", {"a", "b", "", "a"}, {}, 1);
    for (const char* name : {"capture.index", "capture.data"}) {
        copy(scratch / "whole", scratch / "cut",
             std::filesystem::copy_options::overwrite_existing | std::filesystem::copy_options::recursive);
        for (auto size = file_size(scratch / "cut" / name); size-- > 0;) {
            resize_file(scratch / "cut" / name, size);
            const assay::report result = compared(scratch / "cut", scratch / "whole", {.threads = 1});
            INFO(name, " at ", size);
            REQUIRE(result.summary.outcome() == assay::verdict::error);
            for (std::size_t i = 0; i < result.rows.size(); ++i) REQUIRE_FALSE(result.cell(i, "cause").known());
        }
    }
}

TEST_CASE("a new capture leaves nothing of an old one") {
    const support::scratch_folder scratch;
    const auto write_ranks = [&](std::initializer_list<std::int64_t> ranks, assay::capture_options options = {}) {
        for (const std::int64_t rank : ranks) {
            options.rank = rank;
            write_run(scratch.path(), {"a"}, options);
        }
        return ranks_of(scratch.path());
    };
    using ranks = std::vector<std::int64_t>;
    REQUIRE(write_ranks({2, 0, 1}) == ranks{0, 1, 2});
    scratch.write("report.html", "mine");
    SUBCASE("with fewer ranks") { CHECK(write_ranks({1, 0}) == ranks{0, 1}); }
    SUBCASE("with another number of ranks") { CHECK(write_ranks({3, 0}, {.rank_count = 4}) == ranks{0, 3}); }
    SUBCASE("with an id") {
        CHECK(write_ranks({0}, {.id = "first"}) == ranks{0});
        CHECK(write_ranks({1, 0}, {.id = "second"}) == ranks{0, 1});
    }
    SUBCASE("with a further rank that is already writing") {
        const assay::capture early(scratch.path(), {.rank = 3});
        CHECK(write_ranks({0}) == ranks{0, 3});
    }
    SUBCASE("without ranks") {
        write_run(scratch.path(), {"b"});
        CHECK(ranks_of(scratch.path()) == ranks{-1});
        CHECK(write_ranks({1}) == ranks{1});
    }
    CHECK(support::content_of(scratch / "report.html") == "mine");
}

TEST_CASE("a capture refuses a folder of other files, a rank in use, and senseless arguments") {
    const support::scratch_folder scratch;
    const auto problem_with = [&](const char* folder, const assay::capture_options& options = {}) {
        return support::error_of([&] { write_run(scratch / folder, {"a"}, options); });
    };
    scratch.write("notes/capture.index", "my notes");
    CHECK_CONTAINS(problem_with("notes"), "the folder is no capture and holds \"capture.index\"");
    CHECK(support::content_of(scratch / "notes/capture.index") == "my notes");
    CHECK_FALSE(exists(scratch / "notes/capture.lock"));
    CHECK_CONTAINS(problem_with("notes/capture.index"), "cannot make the folder");
    CHECK_CONTAINS(problem_with("new", {.rank = 2, .rank_count = 2}), "there is no rank 2 among 2");
    CHECK_CONTAINS(problem_with("new", {.rank_count = 2}), "needs this process's rank");

    assay::capture run(scratch / "busy");
    CHECK_CONTAINS(problem_with("busy"), "another capture is still writing");
    CHECK_CONTAINS(support::error_of([&] { run.add("", 1.0); }), "needs a name");
    CHECK_CONTAINS(support::error_of([&] { run.add(std::string(70'000, 'x'), 1.0); }), "limit of 65,536 bytes");
    CHECK_CONTAINS(support::error_of([&] { run.add("a", 1.0, {.attributes = {{"a=b", "c"}}}); }), "attribute's name");
    run.close();
    CHECK(support::error_of([&] { run.add("a", 1.0); }) == "the capture is closed");
}

TEST_CASE("a damaged index names its line, and ranks of two runs are refused") {
    const support::scratch_folder scratch;
    scratch.write("capture.data", "1234");
    const auto problem_with = [&](const std::string& index) {
        scratch.write("capture.index", index);
        const assay::dump_listing listed = only_step_of(scratch.path());
        return listed.problems.empty() ? "" : std::string(listed.problems[0].cause.what());
    };
    const std::string start = "assay-capture\tversion=1\n";
    const std::string tensor = start + "tensor\tname=a\toffset=0\t";
    CHECK(problem_with(tensor + "type=uint8\tshape=2,2\tfuture=1\r\nend\r\n").empty());
    CHECK_CONTAINS(problem_with("a,b\n"), ":1: not the index of a capture");
    CHECK_CONTAINS(problem_with("assay-capture\tversion=2\n"), ":1: the capture is of format version 2");
    CHECK_CONTAINS(problem_with(start + "sketch\nend\n"), ":2: a capture has no line of the kind \"sketch\"");
    CHECK_CONTAINS(problem_with(start + "end\nstep\n"), ":3: there is more after the last line");
    CHECK_CONTAINS(problem_with(start + std::string(70'000, 'x')), ":2: the line is longer than the limit");
    CHECK_CONTAINS(problem_with(tensor + "type=int4\nend\n"), ":2: there is no type \"int4\"");
    CHECK_CONTAINS(problem_with(tensor + "type=uint8\tshape=-1\nend\n"), ":2: expected a whole number in shape");
    CHECK_CONTAINS(problem_with(tensor + "type=uint8\tshape=5\nend\n"), "a ends at byte 5, and it has 4");
    CHECK_CONTAINS(problem_with(tensor + "type=uint8\tsource=c:\\x\nend\n"), ":2: a backslash must be followed");

    write_run(scratch / "a", {"x"}, {.rank = 0, .id = "one"});
    write_run(scratch / "b", {"x"}, {.rank = 1, .id = "two"});
    copy(scratch / "b/capture-rank1.index", scratch / "a");
    CHECK_CONTAINS(support::error_of([&] { ranks_of(scratch / "a"); }), "is of another run than");
}

TEST_CASE("a comparison of captures blames the first tensor in run order, or the code before an input") {
    const support::scratch_folder scratch;
    const texts names{"z.input.0", "z.output.0", "a.input.0", "a.output.0"};
    write_run(scratch / "good", names);
    write_run(scratch / "in_z", names, {}, 1);
    write_run(scratch / "before_a", names, {}, 2);

    const assay::report in_z = compared(scratch / "in_z", scratch / "good");
    CHECK(in_z.summary.highlight->row.name == "z.output.0");
    CHECK_CONTAINS(to_string(in_z.cell(1, "source")), "test_capture.cpp:");
    CHECK(in_z.rows[2].message.find("the fault lies") == std::string::npos);
    CHECK_CONTAINS(compared(scratch / "before_a", scratch / "good").rows[2].message, "the fault lies before a");
}

TEST_CASE("a capture without ranks or steps pairs with plain files, and with the first of several") {
    const support::scratch_folder scratch;
    write_run(scratch / "plain", {"a", ""});
    write_run(scratch / "numbered", {"a", "", "a"}, {.rank = 0});
    create_directory(scratch / "files");
    assay::write_npy(counting(8), scratch / "files/a.npy");
    CHECK(to_string(compared(scratch / "plain", scratch / "files").summary) == "1 passed");
    CHECK(to_string(compared(scratch / "plain", scratch / "numbered").summary) == "1 failed, 1 passed");
    CHECK(to_string(compared(scratch / "plain", scratch / "plain", {.steps = {0}}).summary) == "1 passed");
    CHECK(to_string(compared(scratch / "numbered/capture-rank0.index", scratch / "numbered").summary) == "2 passed");

    const auto is_index = [](std::string_view name) { return name.ends_with(".index"); };
    const assay::report from_above = compared(scratch.path(), scratch.path(), {.names = {.select = is_index}});
    CHECK_CONTAINS(from_above.rows.at(0).message, "give that dump's own folder");

    assay::write_npy(counting(8), scratch / "plain/stray.npy");
    CHECK(to_string(compared(scratch / "plain", scratch / "files").summary) == "1 passed, 1 not compared");
}

TEST_CASE("what captures could not see is told once, by one run and by merged shards alike") {
    const support::scratch_folder scratch;
    for (const std::string side : {"a", "e"}) {
        for (const std::int64_t rank : {0, 1}) {
            assay::capture run(scratch / side, {.rank = rank, .rank_count = 3});
            run.add("m.input.0", side == "a" && rank == 1 ? 2.0 : 1.0, {.caller = "parent"});
            run.note_not_captured("the compiled block");
            if (side == "e") continue;
            run.add("m.output.1", 1.0, {.optional = true});
            if (rank == 1) run.note_not_captured("a gradient");
        }
    }
    const assay::report whole = compared(scratch / "a", scratch / "e");
    CHECK(to_string(whole.summary) == "1 failed, 1 passed, 2 not compared");
    REQUIRE(whole.summary.warnings.size() >= 3);
    CHECK(texts(whole.summary.warnings.begin(), whole.summary.warnings.begin() + 3) ==
          texts{"not captured: the compiled block", "not captured: rank 2", "ACTUAL: not captured: a gradient"});

    std::vector<path> shards;
    for (std::size_t i = 0; i < 3; ++i) {
        assay::json_writer saved(assay::output::atomic_file(shards.emplace_back(scratch / std::to_string(i))));
        assay::compare_dumps(scratch / "a", scratch / "e", saved, {.shard = assay::shard{i, 3}});
    }
    const auto as_json = [](auto write) {
        std::ostringstream text;
        write(assay::json_writer(text));
        return text.str();
    };
    CHECK(as_json([&](auto writer) { assay::merge_reports(shards, writer); }) ==
          as_json([&](auto writer) { assay::write_report(whole, writer); }));
}

TEST_CASE("optional tensors fail no run however many they are, unless all must pair") {
    const support::scratch_folder scratch;
    write_run(scratch / "fused", {"y"});
    assay::capture run(scratch / "plain");
    for (const std::string name : {"a", "b", "c", "y"}) run.add(name, counting(8), {.optional = name != "y"});
    run.close();
    CHECK(to_string(compared(scratch / "fused", scratch / "plain").summary) == "1 passed, 3 not compared");
    CHECK(compared(scratch / "fused", scratch / "plain", {.min_paired = 1}).summary.failed == 1);
}

TEST_CASE("in a backward pass, error grows from an output's gradient to an input's") {
    const support::scratch_folder scratch;
    const texts names{"b.input.0",      "b.output.0",      "b.output.0.grad",
                      "b.input.0.grad", "a.output.0.grad", "a.input.0.grad"};
    write_run(scratch / "good", names);
    write_run(scratch / "bad", names, {}, 3);
    CHECK(to_string(find_field(compared(scratch / "bad", scratch / "good").summary.fields, "error_growth.op")) ==
          "[b (backward)]");
}

TEST_CASE("a mask of bools against one of floats is not compared, but only where both may be absent") {
    const support::scratch_folder scratch;
    for (const bool optional : {true, false}) {
        assay::capture(scratch / "a").add("mask", std::array{true, false}, {.optional = optional});
        assay::capture(scratch / "e").add("mask", std::array{0.0F, -1e9F}, {.optional = true});
        CHECK(compared(scratch / "a", scratch / "e").rows.at(0).verdict ==
              (optional ? assay::verdict::skip : assay::verdict::fail));
    }
}

TEST_CASE("tensors that are in no file compare with a dump") {
    const support::scratch_folder scratch;
    write_run(scratch.path(), {"a"});
    const auto list = [] {
        return assay::dump_listing{{{.name = "a", .read = [] { return assay::tensor(counting(8), {8}); }}}};
    };
    assay::report result;
    assay::compare_dumps({"memory", {{{.list = list}}}}, assay::dump_run{scratch.path()}, result);
    CHECK(to_string(result.summary) == "1 passed");
    CHECK(assay::dump_parts(scratch.path()).at(0).list().entries.at(0).name == "a");
}

}  // namespace capture_tests
