#include <assay/profile/detail/bench/judge.hpp>

#include "support/sample_series.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <random>
#include <vector>

namespace {

using sampled_run = std::vector<std::vector<double>>;

/// How a run reaches the judge.
enum class run_form { samples, spread, launches, rates };

assay::detail::results::timing timing_of(std::vector<double> samples, run_form form) {
    for (double& each : samples) each = form == run_form::rates ? 1 / each : each;
    std::sort(samples.begin(), samples.end());
    assay::detail::results::timing made{.centre = samples[0], .samples = samples};
    if (form == run_form::launches) made.launches = static_cast<double>(samples.size());
    if (form != run_form::spread) return made;
    const assay::detail::profile::estimate summed = assay::detail::profile::estimate_from_mean(made);
    return {summed.centre, summed.noise * summed.centre, summed.runs};
}

std::vector<bool> slower_ones(const sampled_run& before, const sampled_run& after, run_form form = run_form::samples) {
    assay::detail::profile::judge judging(0.05, 0.05, form == run_form::rates);
    for (std::size_t i = 0; i < before.size(); ++i) judging.add(timing_of(before[i], form), timing_of(after[i], form));
    std::vector<bool> slower;
    for (const auto& each : judging.finish()) slower.push_back(each.change == assay::bench_change::slower);
    return slower;
}

sampled_run noisy_run(std::size_t benchmarks, std::size_t samples, double time, double noise, std::mt19937& random) {
    sampled_run run(benchmarks);
    for (auto& each : run)
        each = support::with_noise(std::vector(samples, time), noise, static_cast<unsigned>(random()));
    return run;
}

/// One sample in ten takes 1.5 to 3 times as long.
sampled_run with_spikes(sampled_run run, std::mt19937& random) {
    for (auto& each : run) {
        for (double& sample : each) sample *= random() % 10 == 0 ? 1.5 + static_cast<double>(random() % 16) / 10 : 1;
    }
    return run;
}

}  // namespace

TEST_CASE("a slower benchmark never passes because samples of the new run got slower still") {
    std::mt19937 random(3);
    std::size_t failures = 0;
    for (unsigned trial = 0; trial < 400; ++trial) {
        const auto form = static_cast<run_form>(trial % 4);
        const std::size_t benchmarks = 1 + random() % 6;
        const std::size_t samples = 2 + random() % 11;
        sampled_run before = noisy_run(benchmarks, samples, 100, 0.04, random);
        sampled_run after = noisy_run(benchmarks, samples, 95 + static_cast<double>(random() % 30), 0.04, random);
        if (trial % 8 >= 4) before = with_spikes(before, random);
        for (auto& each : before)
            std::transform(each.begin(), each.end(), each.begin(), [](double time) { return std::round(time); });
        std::vector<bool> slower = slower_ones(before, after, form);
        for (int round = 0; round < 5; ++round) {
            double& sample = after[random() % benchmarks][random() % samples];
            sample = std::ceil(sample * (1 + std::ldexp(1.0, 4 - static_cast<int>(random() % 12))));
            const std::vector<bool> now = slower_ones(before, after, form);
            for (std::size_t i = 0; i < benchmarks; ++i) {
                failures += slower[i] ? 1U : 0U;
                if (slower[i]) CHECK_MESSAGE(now[i], "trial ", trial);
            }
            slower = now;
        }
    }
    CHECK(failures > 1000);
}

TEST_CASE("a cold sample in each old benchmark hides no slowdown") {
    std::mt19937 random(4);
    for (const std::size_t samples : {3U, 5U, 10U, 20U}) {
        sampled_run before = noisy_run(50, samples, 100, 0.005, random);
        for (auto& each : before) each[0] = 400;
        const std::vector<bool> slower = slower_ones(before, noisy_run(50, samples, 125, 0.005, random));
        CHECK(std::count(slower.begin(), slower.end(), true) == 50);
    }
}

TEST_CASE("spikes among few runs seldom raise an alarm, and do not hide that a whole run slowed down") {
    std::mt19937 random(6);
    for (const run_form form : {run_form::samples, run_form::spread, run_form::rates}) {
        int alarms = 0;
        int caught = 0;
        for (std::size_t trial = 0; trial < 40; ++trial) {
            const auto run = [&](double time) {
                return with_spikes(noisy_run(50, 2 + trial % 4, time, 0.02, random), random);
            };
            const auto fails = [&](double time) {
                const sampled_run before = run(100);
                const std::vector<bool> slower = slower_ones(before, run(time), form);
                return std::count(slower.begin(), slower.end(), true) != 0 ? 1 : 0;
            };
            alarms += fails(100);
            caught += fails(150);
        }
        CHECK(alarms <= 8);
        CHECK(caught == 40);
    }
}

TEST_CASE("two runs of the same code raise a false alarm in about one comparison of twenty at most") {
    std::mt19937 random(5);
    for (const run_form form : {run_form::samples, run_form::spread}) {
        for (const std::size_t samples : {3U, 5U, 10U}) {
            int alarms = 0;
            for (int trial = 0; trial < 100; ++trial) {
                const sampled_run before = noisy_run(20, samples, 100, 0.08, random);
                const std::vector<bool> slower = slower_ones(before, noisy_run(20, samples, 100, 0.08, random), form);
                alarms += std::count(slower.begin(), slower.end(), true) != 0 ? 1 : 0;
            }
            CHECK(alarms <= 8);
        }
    }
}
