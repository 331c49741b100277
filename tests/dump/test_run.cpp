#include <assay/write/pretty.hpp>

#include "memory_dumps.hpp"

#include <algorithm>
#include <random>

TEST_SUITE_BEGIN("dump run");

TEST_CASE("rows go by step, rank, then EXPECTED's order, with those only in ACTUAL last") {
    support::memory_dumps dumps;
    dumps.step = 10;
    dumps.pair("late");
    dumps.step = 2;
    dumps.rank = 1;
    dumps.pair("other_rank");
    dumps.rank = 0;
    for (const char* name : {"extra", "a", "z"}) dumps.actual(name, {1});
    for (const char* name : {"z", "lost", "a"}) dumps.expected(name, {1});
    CHECK(support::verdicts_of(dumps.compare()) == "z:pass lost:fail a:pass extra:fail other_rank:pass late:pass");

    dumps.options.allow_missing = true;
    const assay::report done = dumps.compare();
    CHECK(support::verdicts_of(done) == "z:pass lost:skip a:pass extra:skip other_rank:pass late:pass");
    CHECK(done.summary.notes.at(0) == "4 of 5 tensors paired (80%); 1 only in ACTUAL; 1 only in EXPECTED");
}

TEST_CASE("equal names pair by occurrence, in whatever order the names come") {
    std::mt19937 random(7);
    for (int round = 0; round < 20; ++round) {
        support::memory_dumps dumps;
        std::array<std::map<std::string, int>, 2> counts;
        for (std::size_t i = 0; i < 120; ++i) {
            const std::string name = "op" + std::to_string(random() % 25);
            const support::memory_dumps::values held{static_cast<float>(++counts[i % 2][name])};
            i % 2 == 0 ? dumps.actual(name, held) : dumps.expected(name, held);
        }
        std::size_t partners = 0;
        for (const auto& [name, count] : counts[0])
            partners += static_cast<std::size_t>((std::min)(count, counts[1][name]));
        const assay::summary totals = dumps.compare().summary;
        CHECK(totals.passed == partners);
        CHECK(totals.failed == 120 - 2 * partners);
    }
}

TEST_CASE("the first divergence is the earliest within its own rank, of the earliest step") {
    support::memory_dumps dumps;
    for (dumps.step = 0; dumps.step < 2; ++dumps.step) {
        for (dumps.rank = 0; dumps.rank < 4; ++dumps.rank) {
            dumps.pair("load", dumps.step == 1 ? 1 : 0);
            dumps.pair("matmul", dumps.rank >= 2 ? 1 : 0);
            dumps.pair("all_reduce", 1);
        }
    }
    const assay::report done = dumps.compare();
    CHECK(support::field_of(done, "first_divergence") == "matmul");
    CHECK(support::field_of(done, "first_divergence_row") == "7");
    CHECK(support::field_of(done, "first_failures.rank") == "[2, 3, 0, 1]");
    CHECK(support::field_of(done, "first_failures.name") == "[matmul, matmul, all_reduce, all_reduce]");
}

TEST_CASE("a tensor without a partner is the first divergence only when no pair failed") {
    support::memory_dumps dumps;
    dumps.expected("lost", {1});
    dumps.pair("fine");
    CHECK(support::field_of(dumps.compare(), "first_divergence") == "lost");
    dumps.step = 1;
    dumps.pair("wrong", 1);
    CHECK(support::field_of(dumps.compare(), "first_divergence") == "wrong");
}

TEST_CASE("ranks and steps can be chosen, and one that does not exist is not passed over in silence") {
    support::memory_dumps dumps;
    for (dumps.step = 0; dumps.step < 3; ++dumps.step) {
        for (dumps.rank = 0; dumps.rank < 3; ++dumps.rank)
            dumps.pair(std::to_string(dumps.rank) + "@" + std::to_string(dumps.step));
    }
    dumps.options.ranks = {2, 0, 9};
    dumps.options.steps = {1};
    const assay::report done = dumps.compare();
    CHECK(support::verdicts_of(done) == "0@1:pass 2@1:pass");
    CHECK(done.summary.warnings == std::vector<std::string>{"neither side has rank 9"});

    dumps.options.ranks = {9};
    CHECK_CONTAINS(support::error_of([&] { return dumps.compare(); }), "rank 9; they have ranks 0-2 and steps 0-2");
}

TEST_CASE("choosing a step does not hide a rank whose steps could not be read") {
    struct layout {
        static bool recognizes(const std::filesystem::path&) { return true; }
        static std::vector<assay::dump_part> parts(const std::filesystem::path&) {
            return {{0, 0, [] { return assay::dump_listing{}; }},
                    {1, {}, []() -> assay::dump_listing { throw assay::error({"rank_1"}, "cannot read"); }}};
        }
    };
    support::memory_dumps dumps;
    dumps.options.layouts = {layout()};
    dumps.options.steps = {0};
    CHECK(dumps.compare().rows.at(0).message == "rank_1: cannot read");
}

TEST_CASE("sides that share no rank and step say what each has") {
    support::memory_dumps dumps;
    dumps.actual("x", {1});
    dumps.step = 5;
    dumps.expected("x", {1});
    dumps.options.allow_missing = true;
    const assay::report done = dumps.compare();
    CHECK(done.summary.errors == 1);
    CHECK_CONTAINS(done.rows.back().message, "ACTUAL has rank 0 and step 0; EXPECTED has rank 0 and step 5");
}

TEST_CASE("a run in which too few tensors pair fails even when missing ones are allowed") {
    support::memory_dumps dumps;
    dumps.options.allow_missing = true;
    dumps.pair("both");
    dumps.actual("ours.1", {1});
    dumps.expected("theirs.1", {1});
    CHECK(dumps.compare().summary.outcome() == assay::verdict::pass);

    dumps.expected("theirs.2", {1});
    const assay::report done = dumps.compare();
    CHECK(done.summary.outcome() == assay::verdict::fail);
    CHECK(done.rows.back().message == "only 33.3% of the tensors paired, under the minimum of 50%");
    CHECK(support::field_of(done, "only_in_actual.names") == "[ours.1]");
    CHECK(support::field_of(done, "only_in_expected.names") == "[theirs.1, theirs.2]");

    dumps.options.min_paired = 0.3;
    CHECK(dumps.compare().summary.outcome() == assay::verdict::pass);
}

TEST_CASE("ops are ranked by the growth of error across them, though all pass") {
    constexpr float unit = 0x1p-23F;
    support::memory_dumps dumps;
    const auto op = [&](const std::string& name, float in, float out) {
        dumps.pair(name + ".input.0", 0);
        dumps.pair(name + ".input.1", in * unit);
        dumps.pair(name + ".output.0", out * unit);
    };
    op("first", 0, 1);  // One rounding is half a unit.
    op("lossy", 1, 16);
    op("carrier", 16, 16);
    op("lossy", 16, 64);
    op("mild", 16, 48);
    op("damping", 48, 2);
    dumps.pair("no_inputs.output.0", 60 * unit);
    const assay::report done = dumps.compare();
    REQUIRE(done.summary.failed == 0);
    CHECK(support::field_of(done, "error_growth.op") == "[lossy, mild, first]");
    const assay::value factors = assay::find_field(done.summary.fields, "error_growth.factor");
    REQUIRE(factors.get_if<std::vector<double>>() != nullptr);
    const std::array by_hand{16.0, 3.0, 2.0};
    for (std::size_t i = 0; i < 3; ++i)
        CHECK(factors.get_if<std::vector<double>>()->at(i) == doctest::Approx(by_hand[i]));
}

TEST_CASE("an op is not blamed for growth when one of its inputs could not be compared") {
    support::memory_dumps dumps;
    dumps.pair("add.input.0");
    dumps.expected("add.input.1", {1});
    dumps.pair("add.output.0", 1);
    CHECK(support::field_of(dumps.compare(), "error_growth.op").empty());
}

TEST_CASE("few rows carry pictures however many ranks fail, and the first divergence always does") {
    support::memory_dumps dumps;
    for (dumps.rank = 0; dumps.rank < 30; ++dumps.rank) {
        dumps.pair("early", dumps.rank == 20 ? 1 : 0);
        dumps.pair("late", 1);
    }
    const assay::report done = dumps.compare();
    const auto is_pictured = [](const assay::row& each) {
        return std::any_of(each.attachments.begin(), each.attachments.end(), [](const assay::attachment& one) {
            return std::holds_alternative<assay::grid>(one.content);
        });
    };
    CHECK(std::count_if(done.rows.begin(), done.rows.end(), is_pictured) == 4);
    const assay::row first = done.summary.highlight.value_or(assay::highlight{}).row;
    CHECK(first.name == "early");
    CHECK(is_pictured(first));
}

TEST_CASE("the report does not depend on the number of threads") {
    support::memory_dumps dumps;
    for (int i = 0; i < 1500; ++i) dumps.pair("t" + std::to_string(i), i % 7 == 3 ? 0.25F : 0);
    dumps.options.threads = 1;
    const assay::report alone = dumps.compare();
    dumps.options.threads = 5;
    const assay::report together = dumps.compare();
    CHECK(alone.summary.failed == 214);
    CHECK(alone.rows == together.rows);
    CHECK(alone.summary == together.summary);
}

TEST_CASE("a reference of zeros is warned of") {
    support::memory_dumps dumps;
    dumps.pair("fine");
    dumps.actual("blank", {0, 0});
    dumps.expected("blank", {0, 0});
    CHECK(dumps.compare().summary.warnings ==
          std::vector<std::string>{"the reference is all zeros in 1 tensor, first in blank"});
}

namespace {

struct run_sign_flips {
    double count = 0;
    void add(const assay::tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) count += next.actual[i] * next.expected[i] < 0 ? 1 : 0;
    }
    void merge(const run_sign_flips& later) { count += later.count; }
    [[nodiscard]] double value() const { return count; }
};

struct run_direction_rule {
    static assay::judgement judge(const assay::tensor_statistics& measured, const assay::pair_context&) {
        return measured.cosine > 0.99 ? assay::judgement{} : assay::judgement{false, "points elsewhere"};
    }
};

}  // namespace

TEST_CASE("a user's rule, metric and diagnosis join the run") {
    support::memory_dumps dumps;
    dumps.pair("doubled", 1);
    dumps.pair("negated", -2);
    dumps.options.rule = run_direction_rule();
    dumps.options.metrics.emplace_back("sign_flips", run_sign_flips());
    dumps.options.diagnoses.emplace_back([](const assay::failed_pair& pair) {
        return assay::diagnosis{"mirror", std::string(pair.context.name) + " is upside down"};
    });
    const assay::report done = dumps.compare();
    CHECK(support::verdicts_of(done) == "doubled:pass negated:fail");
    CHECK(done.cell(0, "sign_flips").number() == 0);
    CHECK(done.cell(1, "sign_flips").number() == 4);
    CHECK_CONTAINS(done.rows[1].message, "points elsewhere");
    CHECK_CONTAINS(done.rows[1].message, "mirror: negated is upside down");

    dumps.options.metrics.emplace_back("cosine", run_sign_flips());
    CHECK_CONTAINS(support::error_of([&] { return dumps.compare(); }), "there is such a column already");
}

TEST_CASE("20,000 tensors on many failing ranks fit one probe") {
    support::memory_dumps dumps;
    for (dumps.rank = 0; dumps.rank < 20; ++dumps.rank) {
        for (int op = 0; op < 500; ++op) {
            dumps.pair("op" + std::to_string(op) + ".input.0");
            dumps.pair("op" + std::to_string(op) + ".output.0", op == dumps.rank + 3 ? 1 : 0);
        }
    }
    std::ostringstream probe;
    CHECK(dumps.compare(assay::pretty_writer(probe)).total() == 20000);
    const std::string text = probe.str();
    INFO(text);
    CHECK(std::count(text.begin(), text.end(), '\n') <= 24);
    CHECK_CONTAINS(text, "First divergence: op3.output.0");
    CHECK_CONTAINS(text, "First failure of each rank");
    CHECK_CONTAINS(text, "Where error grows most");
}

TEST_SUITE_END();
