#include <assay/core/detail/parallel.hpp>

#include "support/support.hpp"

#include <atomic>

TEST_CASE("results arrive in order on the calling thread, with few waiting") {
    for (const std::size_t threads : {1U, 2U, 7U}) {
        std::atomic<std::size_t> produced = 0;
        std::size_t consumed = 0;
        bool as_promised = true;
        assay::detail::parallel_in_order(
            2000, threads, [&](std::size_t i) { return ++produced, i * i; },
            [&, caller = std::this_thread::get_id()](std::size_t i, std::size_t square) {
                as_promised = as_promised && i == consumed++ && square == i * i &&
                              std::this_thread::get_id() == caller && produced <= consumed + 16 * threads;
            });
        CHECK(as_promised);
        CHECK(consumed == 2000);
    }
}

TEST_CASE("an exception from either side stops the work and reaches the caller") {
    const auto fail_at_50 = [](std::size_t i, std::size_t = 0) { return i == 50 ? throw assay::error("fifty") : i; };
    const auto identity = [](std::size_t i, std::size_t = 0) { return i; };
    CHECK(support::error_of([&] { assay::detail::parallel_in_order(1'000'000'000, 3, fail_at_50, identity); }) ==
          "fifty");
    CHECK(support::error_of([&] { assay::detail::parallel_in_order(1'000'000'000, 3, identity, fail_at_50); }) ==
          "fifty");
}

TEST_CASE("a pool serves many loops, and loops within loops, with one set of threads") {
    assay::detail::thread_pool pool(4);
    std::atomic<std::size_t> threads_seen = 0;
    const auto square = [&](std::size_t i) {
        thread_local bool was_counted = false;
        threads_seen += std::exchange(was_counted, true) ? 0U : 1U;
        return i * i;
    };
    std::size_t sum = 0;
    for (int round = 0; round < 50; ++round) {
        assay::detail::parallel_in_order(10, pool, square, [&](std::size_t, std::size_t outer) {
            assay::detail::parallel_in_order(5, pool, square,
                                             [&](std::size_t, std::size_t inner) { sum += outer * inner; });
        });
    }
    CHECK(sum == 50 * 285 * 30);
    CHECK(threads_seen <= 4);
}

TEST_CASE("a pipeline produces in order, one at a time, and only a few ahead") {
    assay::detail::thread_pool pool(4);
    std::size_t produced = 0;  // Not atomic: calls that overlapped would be a race.
    std::atomic<std::size_t> consumed = 0;
    bool as_promised = true;
    const auto produce = [&](std::size_t i) { return i == produced++ && i < consumed + assay::detail::pipeline_depth; };
    assay::detail::pipelined(2000, pool, produce,
                             [&](std::size_t i, bool fine) { as_promised = i == consumed++ && fine && as_promised; });
    CHECK(as_promised);
    CHECK(consumed == 2000);
}
