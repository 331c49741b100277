#include <assay/stats/detail/lasting_rise.hpp>
#include <assay/trend/judge.hpp>

#include "support/sample_series.hpp"
#include "support/support.hpp"

namespace {

constexpr double no_value = assay::detail::quiet_nan;

/// One series "x" in rows labelled n0, n1 and so on.
assay::history nights_of(std::vector<double> values) {
    assay::history runs{"night"};
    for (std::size_t i = 0; i < values.size(); ++i) runs.labels.push_back("n" + std::to_string(i));
    runs.series.push_back({"x", std::move(values)});
    return runs;
}

assay::report judged(const assay::history& runs, const assay::trend_options& options = {}) {
    assay::report made;
    assay::judge_history(runs, made, options);
    return made;
}

/// "fail: the message". An improvement is just "pass".
std::string verdict_on(std::vector<double> values, const assay::trend_options& options = {}) {
    const assay::row only = judged(nights_of(std::move(values)), options).rows.at(0);
    const bool is_plain = only.message.empty() || only.message.starts_with("got better");
    return std::string(to_string(only.verdict)) + (is_plain ? "" : ": " + only.message);
}

}  // namespace

TEST_CASE("a step fails only when it is past the threshold, and the message gives date, levels and size") {
    CHECK(verdict_on(support::levels({{100, 20}, {112, 10}})) ==
          "fail: got worse at n20: from 100 to 112 (+12%, limit 5%)");
    CHECK(verdict_on(support::levels({{1, 20}, {1.05, 10}})) == "pass");
    CHECK(verdict_on(support::levels({{100, 20}, {112, 10}}), {.threshold = 0.15}) == "pass");
    CHECK(verdict_on(support::levels({{100, 20}, {50, 10}})) == "pass");
    CHECK(verdict_on(support::levels({{0, 20}, {3, 10}})) == "fail: got worse at n20: from 0 to 3 (+3, limit 5%)");
    CHECK_CONTAINS(verdict_on(support::levels({{-100, 20}, {-90, 10}})), "from -100 to -90 (+10%");
}

TEST_CASE("a series at its best tells of its last improvement past the threshold") {
    const assay::report better = judged(nights_of(support::levels({{200, 10}, {100, 10}, {80, 10}})));
    CHECK(better.rows.at(0).message == "got better at n20: from 100 to 80 (-20%)");
    CHECK(better.cell(0, "change") == assay::value(-20.0));
    CHECK(better.cell(0, "since") == assay::value("n20"));
    CHECK(judged(nights_of(support::levels({{100, 20}, {150, 10}})), {.higher_is_better = {"x"}}).rows.at(0).message ==
          "got better at n20: from 100 to 150 (+50%)");
    CHECK(judged(nights_of(support::levels({{100, 20}, {97, 10}}))).rows.at(0).message.empty());

    const assay::report creeping = judged(nights_of(support::levels({{200, 10}, {100, 10}, {104, 10}})));
    CHECK(creeping.cell(0, "change") == assay::value(4.0));
    CHECK_FALSE(creeping.cell(0, "since").known());
}

TEST_CASE("where higher is better, a fall fails and a rise passes") {
    const assay::trend_options throughput{.higher_is_better = {"X"}};
    CHECK_CONTAINS(verdict_on(support::levels({{100, 20}, {90, 10}}), throughput),
                   "fail: got worse at n20: from 100 to 90 (-10%");
    CHECK(verdict_on(support::levels({{100, 20}, {150, 10}}), throughput) == "pass");
    CHECK(verdict_on({4455, 5259, 9129, 4485}, throughput) == "pass");
}

TEST_CASE("small steps and slow drift add up") {
    CHECK(verdict_on(support::levels({{1, 20}, {1.04, 20}, {1.08, 20}})) ==
          "fail: got worse in 2 steps, at n20 and n40: from 1 to 1.08 (+8%, limit 5%)");
    CHECK(verdict_on(support::then_drifting({100}, 160, 15), {.threshold = 0.1}) ==
          "fail: got worse by drift since n0: from 100 to 160 (+60%, limit 10%)");
    for (unsigned seed = 0; seed < 20; ++seed) {
        const auto noisy = [&](std::vector<double> values) {
            return verdict_on(support::with_noise(std::move(values), 0.01, seed));
        };
        CHECK_CONTAINS(noisy(support::then_drifting({100}, 108, 200)), "fail");
        CHECK_CONTAINS(noisy(support::then_drifting(support::levels({{100, 300}}), 110, 30)), "fail");
        CHECK(noisy(support::then_drifting({100}, 103, 200)) == "pass");
        CHECK(noisy(support::then_drifting(support::then_drifting({100}, 120, 50), 100, 50)) == "pass");
    }
}

TEST_CASE("a slowdown fails however uneven it is, and while it is still growing") {
    std::vector<double> uneven = support::with_noise(support::levels({{100, 40}}), 0.01, 1);
    std::vector<double> growing = uneven;
    uneven.insert(uneven.end(), {900, 230, 1400, 310, 250, 1200});
    CHECK_CONTAINS(verdict_on(uneven), "fail: got worse at n40");
    std::vector<double> two_nights_in_three = growing;
    two_nights_in_three.insert(two_nights_in_three.end(), {150, 150, 100, 150, 150, 100, 150, 150, 100});
    CHECK_CONTAINS(verdict_on(two_nights_in_three), "fail");
    for (int night = 1; night <= 25; ++night) {
        growing.push_back(100 * std::pow(1.3, night));
        if (night >= 3) CHECK_CONTAINS(verdict_on(growing), "fail");
    }
}

TEST_CASE("a series that fails, however narrowly, never passes because values after its reference got worse") {
    std::mt19937 random(7);
    std::size_t failures = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        const std::vector<double> before = support::levels({{100, 3 + random() % 50}});
        const double target = 105 + static_cast<double>(random() % 10);
        const std::size_t length = 3 + random() % 25;
        std::vector<double> values = support::then_drifting(before, target, seed % 4 == 0 ? length : 1);
        values.resize(before.size() + length, target);
        values = support::with_noise(values, 0.01 * (1 + seed % 3), seed, seed % 2 == 0 ? 0 : 0.6);
        if (!verdict_on(values).starts_with("fail")) continue;
        ++failures;
        const auto first = assay::detail::rise_finder(values, 0.05).end_of_first_exceeded_level();
        REQUIRE(first);
        for (int round = 0; round < 4; ++round) {
            values[*first + random() % (values.size() - *first)] *=
                1 + std::ldexp(1.0, 4 - static_cast<int>(random() % 12));
            CHECK_CONTAINS(verdict_on(values), "fail");
        }
    }
    CHECK(failures > 100);
}

TEST_CASE("a step that only the values after it show to be no noise is suspect, unless the user's detector finds it") {
    std::vector<double> values{80, 120, 100, 120, 80, 100, 80, 120, 100};
    values.resize(60, 115);
    const auto ninth = [](std::span<const double>) { return std::vector<std::size_t>{9}; };
    CHECK_CONTAINS(verdict_on(values), "skip: suspect: got worse");
    CHECK_CONTAINS(verdict_on(values, {.fail_on_suspect = true}), "fail: suspect: got worse");
    assay::report made;
    CHECK(assay::judge_history(nights_of(values), made, {}, ninth).failed == 1);
}

TEST_CASE(
    "in noise that drifts, nine in ten steps of 10% fail, hardly any quiet series does, and no step is forgotten") {
    constexpr unsigned count = 300;
    unsigned caught = 0;
    unsigned alarms = 0;
    unsigned forgotten = 0;
    for (unsigned seed = 0; seed < count; ++seed) {
        const auto fails = [&](double level, std::size_t nights) {
            return verdict_on(support::with_noise(support::levels({{100, 40}, {level, nights}}), 0.02, seed, 0.6))
                .starts_with("fail");
        };
        alarms += fails(100, 8) ? 1U : 0U;
        if (!fails(110, 8)) continue;
        ++caught;
        forgotten += fails(110, 30) ? 0U : 1U;
    }
    CHECK(caught >= count * 9 / 10);
    CHECK(alarms <= count / 50);
    CHECK(forgotten <= count / 100);
}

TEST_CASE("a series is known for a rate by its name, unless the user or a mark says otherwise") {
    const auto halving_fails = [](const std::string& name, const assay::trend_options& options = {}) {
        assay::history runs = nights_of(support::levels({{100, 9}, {50, 5}}));
        runs.series[0].name = name;
        return judged(runs, options).summary.failed == 1;
    };
    for (const char* rate : {"gemm m=8:GFLOPs", "tokens_s", "copy (GB/s)", "resnet_throughput", "BM_a:items_per_second",
                             "hits (higher is better)"}) {
        CHECK_MESSAGE(halving_fails(rate), std::string(rate));
    }
    for (const char* time : {"bert_s", "BM_Throughput", "bandwidth/1024", "ns::fps_counter", "first_token_s",
                             "fps:seconds", "fps (lower is better)"}) {
        CHECK_MESSAGE(!halving_fails(time), std::string(time));
    }
    CHECK(!halving_fails("fps", {.lower_is_better = {"fps"}}));
    CHECK_CONTAINS(
        support::error_of([&] { halving_fails("a", {.higher_is_better = {"a"}, .lower_is_better = {"a"}}); }),
        "not both");
}

TEST_CASE("a recovered step or an outlier neither fails nor takes the blame") {
    CHECK(verdict_on(support::levels({{100, 20}, {130, 10}, {100, 10}})) == "pass");
    CHECK(verdict_on(support::levels({{100, 20}, {10, 1}, {100, 10}, {900, 1}, {100, 5}})) == "pass");
    CHECK_CONTAINS(verdict_on(support::levels({{100, 9}, {150, 9}, {100.5, 9}, {110, 9}})),
                   "at n27: from 100.5 to 110");
    CHECK_CONTAINS(verdict_on(support::levels({{100, 9}, {103, 9}, {200, 9}, {103, 9}, {120, 9}, {122, 9}})),
                   "in 3 steps between n9 and n45, most at n36: from 100 to 122");
}

TEST_CASE("a gain that is lost again fails") {
    CHECK_CONTAINS(verdict_on(support::levels({{100, 20}, {80, 10}, {100, 10}})),
                   "fail: got worse at n30: from 80 to 100");
}

TEST_CASE("a newest value far beyond threshold and noise is suspect that night, and fails on its third") {
    CHECK(verdict_on(support::levels({{100, 20}, {130, 1}})) == "skip: suspect: 130 at n20, where 100 is usual (+30%)");
    CHECK_CONTAINS(verdict_on(support::levels({{100, 20}, {130, 2}})), "skip: suspect: 130 at n21");
    CHECK_CONTAINS(verdict_on(support::levels({{100, 20}, {130, 3}})), "fail: got worse at n20");
    CHECK_CONTAINS(verdict_on(support::levels({{100, 20}, {130, 1}}), {.fail_on_suspect = true}), "fail: suspect");
    CHECK(verdict_on(support::levels({{100, 20}, {104, 1}})) == "pass");
    std::vector<double> noisy = support::with_noise(support::levels({{100, 60}}), 0.05, 1);
    noisy.push_back(112);
    CHECK(verdict_on(noisy) == "pass");
}

TEST_CASE("a series that stopped arriving is suspect, unless such gaps are its habit") {
    CHECK(verdict_on(support::levels({{5, 20}, {no_value, 1}})) ==
          "skip: suspect: stopped arriving after n19, 1 run ago");
    std::vector<double> weekly(33, no_value);
    for (std::size_t i = 0; i < weekly.size(); i += 7) weekly[i] = 5;
    CHECK(verdict_on(weekly) == "pass");
    weekly.resize(36, no_value);
    CHECK_CONTAINS(verdict_on(weekly), "stopped arriving after n28");

    assay::history runs = nights_of(support::levels({{5, 9}, {no_value, 1}}));
    runs.labels[9] = runs.labels[8];
    CHECK(judged(runs).summary.passed == 1);

    runs = nights_of(support::levels({{5, 9}, {no_value, 11}}));
    runs.series.push_back({"y", support::levels({{5, 20}})});
    CHECK(judged(runs, {.last = 5}).cell(0, "status") == "stopped");
}

TEST_CASE("an accepted change is the new reference, from its very night") {
    const assay::trend_options accepted{.accepted = {{"x", "n20"}}, .fail_on_suspect = true};
    CHECK(verdict_on(support::levels({{100, 20}, {130, 1}}), accepted) == "pass: accepted at n20");
    CHECK(verdict_on(support::levels({{100, 20}, {130, 20}}), accepted) == "pass: accepted at n20");
    CHECK_CONTAINS(verdict_on(support::levels({{100, 20}, {130, 20}, {143, 5}}), accepted),
                   "at n40: from 130 to 143 (+10%");
    CHECK_CONTAINS(support::error_of([&] { verdict_on({1, 2}, accepted); }), "no row is labelled \"n20\"");
    CHECK_CONTAINS(support::error_of([] {
                       verdict_on({1, 2}, {.accepted = {{"y", "n1"}}});
                   }),
                   "no series \"y\"; there are x");
}

TEST_CASE("change points count the history's rows, gaps included, and marks count the rows chosen") {
    const assay::report made =
        judged(nights_of(support::levels({{no_value, 15}, {1, 10}, {no_value, 2}, {2, 13}})), {.last = 30});
    CHECK(made.cell(0, "change_points") == std::vector<std::int64_t>{27});
    CHECK(std::get<assay::series>(made.rows[0].attachments.at(0).content).marks == std::vector<std::int64_t>{17});
    CHECK(made.header.axis.labels.at(17) == "n27");
    CHECK(verdict_on(support::levels({{1, 10}, {2, 10}}), {.last = 10}) == "pass");
}

TEST_CASE("a range of dates need not name nights that ran") {
    const assay::history runs{
        "date", {"2024-01-01", "2024-01-03 09:00", "2024-01-03 21:00", "2024-01-09"}, {{"x", {1, 1, 1, 1}}}};
    CHECK(judged(runs, {.since = "2024-01-02"}).header.axis.labels.size() == 3);
    CHECK(judged(runs, {.since = "3 Jan 2024", .until = "2024-01-03"}).header.axis.labels.size() == 2);
    CHECK_CONTAINS(support::error_of([&] { judged(runs, {.since = "2025-01-01"}); }), "the rows chosen hold no value");
}

TEST_CASE("a history that runs backwards or holds nothing is refused") {
    assay::history runs{"date", {"2024-01-04", "2024-01-03", "2024-01-02", "2024-01-01"}, {{"x", {1, 1, 1, 1}}}};
    CHECK_CONTAINS(support::error_of([&] { judged(runs); }), "newest to oldest");
    std::swap(runs.labels[0], runs.labels[3]);
    CHECK_CONTAINS(judged(runs).summary.warnings.at(0), "2024-01-02 follows 2024-01-03");
    runs.labels = {"2024-01-04 21:00", "2024-01-04 15:00", "2024-01-04 10:00", "2024-01-04 9:00"};
    CHECK_CONTAINS(support::error_of([&] { judged(runs); }), "newest to oldest");
    CHECK_CONTAINS(support::error_of([] { verdict_on({no_value}); }), "holds no value");
}

TEST_CASE("dates that could be day or month first are never guessed at") {
    assay::history runs{"date", {"05/01/2024", "04/01/2024", "03/01/2024", "02/01/2024"}, {{"x", {2, 2, 1, 1}}}};
    CHECK_CONTAINS(support::error_of([&] { judged(runs); }), "newest to oldest");
    runs.labels = {"02/01/2024", "03/01/2024", "04/01/2024", "2024-05-01"};
    CHECK(judged(runs, {.since = "03/01/2024"}).header.axis.labels.size() == 3);
    CHECK_CONTAINS(support::error_of([&] { judged(runs, {.since = "2024-01-03"}); }),
                   "cannot tell whether the row labelled \"04/01/2024\" is before 2024-01-03");
    CHECK_CONTAINS(support::error_of([&] { judged(runs, {.since = "06/01/2024"}); }),
                   "may be 2024-01-06 or 2024-06-01");
}

TEST_CASE("a detector of the user's own gives the change points, and its mistakes are caught") {
    const assay::history runs = nights_of(support::levels({{1, 10}}));
    const auto always = [](std::size_t at) { return [at](std::span<const double>) { return std::vector{at}; }; };
    assay::report made;
    assay::judge_history(runs, made, {}, always(7));
    CHECK(made.cell(0, "change_points") == std::vector<std::int64_t>{7});
    CHECK_CONTAINS(support::error_of([&] { assay::judge_history(runs, made, {}, always(10)); }),
                   "change points must rise");
}
