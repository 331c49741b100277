/// The one pass over a pair of tensors. Chunks of a fixed size are measured apart and merged in index order, so the
/// result is the same, to the bit, for any number of threads.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/parallel.hpp>
#include <assay/tensor/detail/measure/erased_metric.hpp>
#include <assay/tensor/detail/measure/kernel_table.hpp>
#include <assay/tensor/detail/source/codec.hpp>
#include <assay/tensor/tensor.hpp>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstdint>
#include <cstring>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t chunk_size = std::size_t{1} << 20;

/// What one thread's pass over it holds in memory.
inline std::uint64_t bytes_for_pass(const tensor& side) noexcept {
    const tensor_data& data = data_of(side);
    return data.source->held_bytes() + smaller<std::uint64_t>(side.size(), chunk_size) * data.element_size();
}

struct pass_settings {
    thread_pool* threads = nullptr;  ///< Null for the calling thread alone.
    const kernel_set* kernels = &best_kernels();
    function_ref<void(double)> progress{};  ///< Told the share done, after each chunk of a large pair.
    /// Further tensors of that size. Each takes the place of `actual` for one of the last metrics.
    std::span<const tensor> beside{};
};

/// Makes the threads read the chunks of each sequential side in order. One thread can then inflate one side while the
/// next inflates the other.
class reading_turns {
public:
    explicit reading_turns(std::size_t sides) : next_(sides) {}

    const std::byte* read(std::size_t side, const element_source& source, std::uint64_t first, std::size_t count,
                          read_buffer& buffer) {
        if (source.most_readers() != 1) return source.read(first, count, buffer);
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return next_[side] == first || failure_; });
        if (failure_) std::rethrow_exception(failure_);
        lock.unlock();
        const std::byte* const bytes = source.read(first, count, buffer);
        lock.lock();
        next_[side] += count;
        changed_.notify_all();
        return bytes;
    }

    /// For a thread that will not take its turns.
    void give_up(const std::exception_ptr& failure) {
        const std::lock_guard lock(mutex_);
        if (!failure_) failure_ = failure;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::uint64_t> next_;
    std::exception_ptr failure_;
};

/// One chunk of one tensor, read a piece at a time and widened a block at a time.
template <class Work>
class chunk_reader {
public:
    chunk_reader(const tensor& source, std::uint64_t first, std::size_t count, reading_turns* turns, std::size_t side)
        : data_(data_of(source)), element_size_(data_.element_size()), first_(first), count_(count) {
        const std::size_t blocks = data_.source->best_read_size() / element_size_ / longest_block<Work>;
        piece_size_ = data_.source->is_sequential()
                          ? count
                          : smaller(count, larger<std::size_t>(blocks, 1) * longest_block<Work>);
        bytes_ = turns != nullptr ? turns->read(side, *data_.source, first, piece_size_, storage_)
                                  : data_.source->read(first, piece_size_, storage_);
    }

    /// Goes on to the block at `place` in the chunk. The last block's values are lost.
    void move_to(std::size_t place) {
        if (place == piece_start_ + piece_size_) {
            piece_start_ = place;
            piece_size_ = smaller(piece_size_, count_ - place);
            bytes_ = data_.source->read(first_ + place, piece_size_, storage_);
        }
        in_piece_ = place - piece_start_;
        size_ = smaller(longest_block<Work>, count_ - place);
    }

    [[nodiscard]] upcoming_bytes upcoming() const noexcept {
        // Values that are used in place are fetched shortly before that. The others, before their block is widened.
        const std::size_t ahead = element_size_ == sizeof(Work) ? 4096 / sizeof(Work) : longest_block<Work>;
        return {bytes_ + smaller(in_piece_ + ahead, piece_size_ - size_) * element_size_, element_size_};
    }

    [[nodiscard]] bool equals(const chunk_reader& other) const noexcept {
        return data_.stored == other.data_.stored &&
               (start() == other.start() || std::memcmp(start(), other.start(), size_ * element_size_) == 0);
    }

    std::span<const Work> values(const kernel_set& kernels) noexcept {
        return {widen(data_.stored, start(), size_, widened_.data(), kernels), size_};
    }

private:
    [[nodiscard]] const std::byte* start() const noexcept { return bytes_ + in_piece_ * element_size_; }

    const tensor_data& data_;
    std::size_t element_size_;
    std::uint64_t first_;
    std::size_t count_;
    std::size_t piece_start_ = 0;
    std::size_t piece_size_ = 0;
    std::size_t in_piece_ = 0;
    std::size_t size_ = 0;
    read_buffer storage_;
    const std::byte* bytes_ = nullptr;
    alignas(64) std::array<Work, longest_block<Work>> widened_;
};

template <class Work>
void feed_chunk(const tensor& actual, const tensor& expected, std::uint64_t first, std::vector<erased_metric>& metrics,
                const pass_settings& settings, reading_turns* turns) {
    const kernel_set& kernels = *settings.kernels;
    const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(chunk_size, expected.size() - first));
    chunk_reader<Work> a(actual, first, count, turns, 0);
    std::optional<chunk_reader<Work>> second;  // A pass over one tensor reads it once.
    chunk_reader<Work>& e = &actual == &expected ? a : second.emplace(expected, first, count, turns, 1);
    std::vector<std::unique_ptr<chunk_reader<Work>>> others;
    for (const tensor& each : settings.beside)
        others.push_back(std::make_unique<chunk_reader<Work>>(each, first, count, turns, 2 + others.size()));
    const std::size_t of_actual = metrics.size() - others.size();
    const bool complex = is_complex(actual.type()) || is_complex(expected.type());
    for (std::size_t done = 0; done < count; done += longest_block<Work>) {
        a.move_to(done);
        e.move_to(done);
        const std::span<const Work> reference = e.values(kernels);
        const tensor_block<Work> next{a.equals(e) ? reference : a.values(kernels),
                                      reference,
                                      first + done,
                                      {&kernels, complex, a.upcoming(), e.upcoming()}};
        for (std::size_t i = 0; i < of_actual; ++i) metrics[i].add(next);
        for (std::size_t i = 0; i < others.size(); ++i) {
            others[i]->move_to(done);
            metrics[of_actual + i].add(
                tensor_block<Work>{others[i]->values(kernels),
                                   reference,
                                   next.offset,
                                   {&kernels, complex, others[i]->upcoming(), next.hints.expected}});
        }
    }
    data_of(actual).source->confirm();
    data_of(expected).source->confirm();
    for (const tensor& each : settings.beside) data_of(each).source->confirm();
}

/// Gives every element of two tensors of one size to the `metrics`, which must be fresh, in the narrowest type that
/// holds all sides exactly.
inline void run_pass(const tensor& actual, const tensor& expected, std::vector<erased_metric>& metrics,
                     const pass_settings& settings) {
    const auto of_any_side = [&](auto test) {
        return test(actual) || test(expected) || std::any_of(settings.beside.begin(), settings.beside.end(), test);
    };
    const auto needs_element = [](const tensor& side) { return codec_for(data_of(side).stored).to_element != nullptr; };
    const auto needs_double = [](const tensor& side) { return codec_for(data_of(side).stored).to_double != nullptr; };
    const auto feed = of_any_side(needs_element)  ? feed_chunk<element>
                      : of_any_side(needs_double) ? feed_chunk<double>
                                                  : feed_chunk<float>;
    const std::uint64_t size = expected.size();
    if (size == 0) return;
    if (size <= chunk_size) return feed(actual, expected, 0, metrics, settings, nullptr);

    const std::vector<erased_metric> fresh = metrics;
    reading_turns turns(2 + settings.beside.size());
    const auto measure_chunk = [&](std::size_t index) {
        try {
            std::vector<erased_metric> part = fresh;
            feed(actual, expected, std::uint64_t{index} * chunk_size, part, settings, &turns);
            return part;
        } catch (...) {
            turns.give_up(std::current_exception());
            throw;
        }
    };
    const auto merge_chunk = [&](std::size_t index, std::vector<erased_metric>&& part) {
        if (settings.progress) settings.progress(static_cast<double>(index * chunk_size) / static_cast<double>(size));
        if (index == 0) return metrics.swap(part);
        for (std::size_t i = 0; i < metrics.size(); ++i) metrics[i].merge(part[i]);
    };
    // Each thread holds a chunk of every side, which bounds how many may work.
    constexpr std::size_t most_bytes = std::size_t{1} << 27;
    std::size_t chunk_bytes = 0;
    std::uint64_t held_bytes = 0;
    std::size_t most_threads = most_bytes;
    of_any_side([&](const tensor& side) {
        chunk_bytes += chunk_size * data_of(side).element_size();
        held_bytes += data_of(side).source->held_bytes();
        most_threads = smaller(most_threads, larger(data_of(side).source->most_readers(), 2 + settings.beside.size()));
        return false;
    });
    if (held_bytes > most_bytes) most_threads = 1;  // A transposed side then holds half as much.
    thread_pool alone(1);
    parallel_in_order(static_cast<std::size_t>((size + chunk_size - 1) / chunk_size),
                      settings.threads != nullptr ? *settings.threads : alone, measure_chunk, merge_chunk,
                      smaller(most_threads, larger<std::size_t>(most_bytes / chunk_bytes, 2)));
}

}  // namespace assay::inline ASSAY_ABI::detail
