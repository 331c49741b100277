/// Threads that outlast one loop, so that thousands of short loops start them once.
#pragma once

#include <assay/core/detail/function_ref.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// 0 asks for one thread for each core.
inline std::size_t thread_count(std::size_t asked) noexcept {
    const std::size_t count = asked != 0 ? asked : std::thread::hardware_concurrency();
    return count != 0 ? count : 1;
}

/// The thread that runs a loop is one of its threads. The others start when a loop first has work for them.
class thread_pool {
public:
    struct loop {
        std::size_t count;
        std::size_t threads;  ///< The most that may produce at once.
        std::size_t window;   ///< The most indexes that may be started and not yet consumed.
        function_ref<void(std::size_t)> produce{};
        function_ref<void(std::size_t)> consume{};
    };

    explicit thread_pool(std::size_t threads) noexcept : size_(thread_count(threads)) {}
    thread_pool(const thread_pool&) = delete;
    thread_pool& operator=(const thread_pool&) = delete;

    ~thread_pool() {
        {
            const std::lock_guard lock(mutex_);
            is_closing_ = true;
        }
        work_offered_.notify_all();
        for (std::thread& worker : workers_) worker.join();
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// Indexes start in order on any thread, and are consumed in order on this one, which may run a further loop from
    /// there. An exception stops the work and is rethrown.
    void run(const loop& given) {
        running_loop state{given, std::vector<bool>(given.window)};
        std::unique_lock lock(mutex_);
        if (given.count > 1) start_workers((std::max<std::size_t>)(given.threads - 1, 1));
        loops_.push_back(&state);
        while (state.failure ? state.producing != 0 : state.consumed < given.count) {
            if (!state.failure && state.is_ready[state.consumed % given.window]) {
                if (state.can_start()) work_offered_.notify_one();
                call(given.consume, state.consumed, state, lock);
                state.is_ready[state.consumed++ % given.window] = false;
            } else if (state.can_start()) {
                produce_next(state, lock);
            } else {
                work_done_.wait(lock);
            }
        }
        std::erase(loops_, &state);
        if (state.failure) std::rethrow_exception(state.failure);
    }

private:
    struct running_loop {
        const loop& given;
        std::vector<bool> is_ready;
        std::size_t started = 0;
        std::size_t producing = 0;
        std::size_t consumed = 0;
        std::exception_ptr failure{};

        [[nodiscard]] bool can_start() const noexcept {
            return !failure && started < given.count && started < consumed + given.window && producing < given.threads;
        }
    };

    static void call(function_ref<void(std::size_t)> step, std::size_t index, running_loop& state,
                     std::unique_lock<std::mutex>& lock) noexcept {
        std::exception_ptr failure;
        lock.unlock();
        try {
            step(index);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (!state.failure) state.failure = failure;
    }

    void produce_next(running_loop& state, std::unique_lock<std::mutex>& lock) noexcept {
        const std::size_t index = state.started++;
        ++state.producing;
        if (state.can_start()) work_offered_.notify_one();
        call(state.given.produce, index, state, lock);
        --state.producing;
        state.is_ready[index % state.given.window] = true;
        work_done_.notify_all();
    }

    void start_workers(std::size_t wanted) noexcept try {
        while (workers_.size() < wanted && workers_.size() + 1 < size_) workers_.emplace_back([this] { work(); });
    } catch (const std::exception&) {
        return;  // The system allows no more threads; those that started do all the work.
    }

    /// The newest loop goes first, since the older ones wait for it.
    void work() noexcept {
        std::unique_lock lock(mutex_);
        while (!is_closing_) {
            const auto next = std::find_if(loops_.rbegin(), loops_.rend(),
                                           [](const running_loop* each) { return each->can_start(); });
            next != loops_.rend() ? produce_next(**next, lock) : work_offered_.wait(lock);
        }
    }

    std::size_t size_;
    std::mutex mutex_;
    std::condition_variable work_offered_;
    std::condition_variable work_done_;
    std::vector<running_loop*> loops_;
    std::vector<std::thread> workers_;
    bool is_closing_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
