/// Work spread over threads, with results taken in order so that they never depend on the thread count.
#pragma once

#include <assay/core/detail/thread_pool.hpp>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

template <class Produce, class Consume>
void run_through_slots(thread_pool& pool, thread_pool::loop shape, Produce& produce, Consume& consume) {
    std::vector<std::optional<std::invoke_result_t<Produce&, std::size_t>>> slots(shape.window);
    const auto produce_into_slot = [&](std::size_t i) { slots[i % slots.size()].emplace(produce(i)); };
    const auto consume_slot = [&](std::size_t i) { consume(i, *std::exchange(slots[i % slots.size()], std::nullopt)); };
    pool.run({shape.count, shape.threads, shape.window, produce_into_slot, consume_slot});
}

/// Calls `produce(i)` for each i below `count` on up to `most_threads` threads of the `pool`, and `consume(i, result)`
/// in order of i on the calling thread. At most 16 results for each thread are held. An exception stops the work and is
/// rethrown.
template <class Produce, class Consume>
void parallel_in_order(std::size_t count, thread_pool& pool, Produce produce, Consume consume,
                       std::size_t most_threads = ~std::size_t{0}) {
    const std::size_t threads = (std::min)({count, pool.size(), most_threads});
    if (threads <= 1) {
        for (std::size_t i = 0; i < count; ++i) consume(i, produce(i));
        return;
    }
    constexpr std::size_t waiting_results_per_thread = 16;
    run_through_slots(pool, {count, threads, (std::min)(count, threads * waiting_results_per_thread)}, produce,
                      consume);
}

/// How many results pipelined() holds at most, with the one being consumed.
inline constexpr std::size_t pipeline_depth = 4;

/// As parallel_in_order(), but `produce` too is called in order, one call at a time.
template <class Produce, class Consume>
void pipelined(std::size_t count, thread_pool& pool, Produce produce, Consume consume) {
    run_through_slots(pool, {count, 1, pipeline_depth}, produce, consume);
}

/// With threads of its own.
template <class Produce, class Consume>
void parallel_in_order(std::size_t count, std::size_t threads, Produce produce, Consume consume) {
    thread_pool pool(threads);
    parallel_in_order(count, pool, std::move(produce), std::move(consume));
}

}  // namespace assay::inline ASSAY_ABI::detail
