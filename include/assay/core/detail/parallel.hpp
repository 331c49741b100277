/// Work spread over threads, with results taken in order so that they never depend on the thread count.
#pragma once

#include <assay/core/version.hpp>

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// 0 asks for one thread for each core.
inline std::size_t thread_count(std::size_t asked) noexcept {
    const std::size_t count = asked != 0 ? asked : std::thread::hardware_concurrency();
    return count != 0 ? count : 1;
}

/// Hands out indexes, and holds finished results until it is their turn.
template <class Result>
class ordered_queue {
public:
    ordered_queue(std::size_t count, std::size_t window) : count_(count), slots_(window) {}

    /// Works until all is done or something has thrown. Only the thread that `consumes` takes results.
    template <class Produce, class Consume>
    void work(Produce& produce, Consume& consume, bool consumes) noexcept {
        std::unique_lock lock(mutex_);
        try {
            while (!failure_ && (consumes ? taken_ : started_) < count_) {
                if (consumes && slot(taken_)) {
                    Result result = *std::exchange(slot(taken_), std::nullopt);
                    const std::size_t index = taken_++;
                    unlocked(lock, [&] { consume(index, std::move(result)); });
                } else if (started_ < count_ && started_ < taken_ + slots_.size()) {
                    const std::size_t index = started_++;
                    Result result = unlocked(lock, [&] { return produce(index); });
                    slot(index).emplace(std::move(result));
                } else {
                    changed_.wait(lock);
                    continue;
                }
                changed_.notify_all();
            }
        } catch (...) {
            if (!failure_) failure_ = std::current_exception();
            changed_.notify_all();
        }
    }

    void rethrow_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    template <class Action>
    static auto unlocked(std::unique_lock<std::mutex>& lock, Action action) {
        struct relock {
            std::unique_lock<std::mutex>& held;
            ~relock() { held.lock(); }
        } const afterwards{lock};
        lock.unlock();
        return action();
    }

    std::optional<Result>& slot(std::size_t index) { return slots_[index % slots_.size()]; }

    std::size_t count_;
    std::size_t started_ = 0;
    std::size_t taken_ = 0;
    std::vector<std::optional<Result>> slots_;
    std::exception_ptr failure_;
    std::mutex mutex_;
    std::condition_variable changed_;
};

/// Calls `produce(i)` for each i below `count` on up to `threads` threads, and `consume(i, result)` in order of i on
/// the calling thread. At most 16 results for each thread are held. An exception stops the work and is rethrown.
template <class Produce, class Consume>
void parallel_in_order(std::size_t count, std::size_t threads, Produce produce, Consume consume) {
    threads = thread_count(threads) < count ? thread_count(threads) : count;
    if (threads <= 1) {
        for (std::size_t i = 0; i < count; ++i) consume(i, produce(i));
        return;
    }
    constexpr std::size_t waiting_results_per_thread = 16;
    ordered_queue<std::invoke_result_t<Produce&, std::size_t>> queue(count, threads * waiting_results_per_thread);
    std::vector<std::thread> workers;
    workers.reserve(threads - 1);
    while (workers.size() + 1 < threads) {
        try {
            workers.emplace_back([&] { queue.work(produce, consume, false); });
        } catch (const std::exception&) {
            break;  // The system allows no more threads; those that started do all the work.
        }
    }
    queue.work(produce, consume, true);
    for (std::thread& worker : workers) worker.join();
    queue.rethrow_failure();
}

}  // namespace assay::inline ASSAY_ABI::detail
