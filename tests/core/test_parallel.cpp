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
