/// The one pass over a pair of tensors. Chunks of a fixed size are measured apart and merged in index order, so the
/// result is the same, to the bit, for any number of threads.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/parallel.hpp>
#include <assay/tensor/detail/measure/totals.hpp>
#include <assay/tensor/metric.hpp>
#include <assay/tensor/tensor.hpp>

#include <array>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t chunk_size = std::size_t{1} << 20;

struct pass_settings {
    std::size_t threads = 1;
    instruction_set instructions = best_instruction_set();
    function_ref<void(double)> progress{};  ///< Told the share done, after each chunk of a large pair.
};

/// Two metrics as one.
template <tensor_metric First, tensor_metric Second>
struct metric_pair {
    First first;
    Second second;

    template <class Work>
    void add(const tensor_block<Work>& next) {
        feed(first, next);
        feed(second, next);
    }
    void merge(const metric_pair& later) {
        first.merge(later.first);
        second.merge(later.second);
    }
};

/// Hands `count` elements from `first` on to `visit`, a block at a time.
template <class Work, class Visit>
void for_each_block(const tensor& actual, const tensor& expected, std::uint64_t first, std::size_t count,
                    instruction_set instructions, Visit&& visit) {
    struct side {
        const codec& format;
        chunk_storage storage{};
        const std::byte* bytes = nullptr;
        alignas(64) std::array<Work, block_size> buffer;

        side(const tensor& of, std::uint64_t from, std::size_t size)
            : format(*data_of(of).format), bytes(data_of(of).bytes(from, size, storage)) {}
        [[nodiscard]] upcoming_bytes at(std::size_t done) const noexcept {
            return {bytes + done * format.size, format.size};
        }
        std::span<const Work> widened(std::size_t done, std::size_t size, instruction_set with) {
            return {format.to<Work>()(at(done).start, size, buffer.data(), with), size};
        }
    };
    side a(actual, first, count);
    side e(expected, first, count);
    const bool complex = is_complex(actual.type()) || is_complex(expected.type());
    for (std::size_t done = 0; done < count; done += block_size) {
        const std::size_t size = smaller(block_size, count - done);
        const std::size_t ahead = smaller(done + block_size, count - size);
        visit(tensor_block<Work>{a.widened(done, size, instructions),
                                 e.widened(done, size, instructions),
                                 first + done,
                                 {instructions, complex, a.at(ahead), e.at(ahead)}});
    }
    data_of(actual).chunks->confirm();
    data_of(expected).chunks->confirm();
}

/// What copies of the `fresh` metric make of two tensors of one size.
template <class Work, tensor_metric Metric>
Metric measure_as(const tensor& actual, const tensor& expected, const Metric& fresh, const pass_settings& settings) {
    const std::uint64_t size = expected.size();
    const auto measure_chunk = [&](std::size_t index) {
        const std::uint64_t first = std::uint64_t{index} * chunk_size;
        Metric metric = fresh;
        for_each_block<Work>(actual, expected, first,
                             static_cast<std::size_t>(smaller<std::uint64_t>(chunk_size, size - first)),
                             settings.instructions, [&](const tensor_block<Work>& next) { feed(metric, next); });
        return metric;
    };
    if (size <= chunk_size) return size == 0 ? fresh : measure_chunk(0);
    const bool sequential = data_of(actual).chunks->is_sequential() || data_of(expected).chunks->is_sequential();
    Metric merged = fresh;
    parallel_in_order(static_cast<std::size_t>((size + chunk_size - 1) / chunk_size), sequential ? 1 : settings.threads,
                      measure_chunk, [&](std::size_t index, Metric&& part) {
                          if (settings.progress)
                              settings.progress(static_cast<double>(index * chunk_size) / static_cast<double>(size));
                          if (index == 0) {
                              merged = std::move(part);
                          } else {
                              merged.merge(part);
                          }
                      });
    return merged;
}

/// Stands for a working type that is known only at run time.
struct any_work {};

/// Measures in `Work`, or with any_work in the narrowest type that holds both sides exactly.
template <class Work = any_work, tensor_metric Metric>
Metric measure(const tensor& actual, const tensor& expected, const Metric& fresh, const pass_settings& settings) {
    if constexpr (std::same_as<Work, any_work>) {
        switch (larger(data_of(actual).format->work_size, data_of(expected).format->work_size)) {
            case sizeof(float): return measure_as<float>(actual, expected, fresh, settings);
            case sizeof(double): return measure_as<double>(actual, expected, fresh, settings);
            default: return measure_as<element>(actual, expected, fresh, settings);
        }
    } else {
        return measure_as<Work>(actual, expected, fresh, settings);
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
