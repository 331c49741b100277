/// The one pass over a pair of tensors. Chunks of a fixed size are measured apart and merged in index order, so the
/// result is the same, to the bit, for any number of threads.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/parallel.hpp>
#include <assay/tensor/detail/measure/erased_metric.hpp>
#include <assay/tensor/detail/measure/kernel_table.hpp>
#include <assay/tensor/detail/source/codec.hpp>
#include <assay/tensor/tensor.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t chunk_size = std::size_t{1} << 20;

struct pass_settings {
    std::size_t threads = 1;
    const kernel_set* kernels = &best_kernels();
    function_ref<void(double)> progress{};  ///< Told the share done, after each chunk of a large pair.
};

/// One chunk of one tensor, widened a block at a time.
template <class Work>
class chunk_reader {
public:
    chunk_reader(const tensor& source, std::uint64_t first, std::size_t count)
        : data_(data_of(source)), bytes_(data_.source->read(first, count, storage_)) {}

    [[nodiscard]] upcoming_bytes bytes_at(std::size_t place) const noexcept {
        return {bytes_ + place * data_.element_size(), data_.element_size()};
    }

    /// The values last until the next call.
    std::span<const Work> block_at(std::size_t place, std::size_t size, const kernel_set& kernels) noexcept {
        return {widen(data_.stored, bytes_at(place).start, size, widened_.data(), kernels), size};
    }

private:
    const tensor_data& data_;
    read_buffer storage_;
    const std::byte* bytes_;
    alignas(64) std::array<Work, block_size> widened_;
};

template <class Work>
void feed_chunk(const tensor& actual, const tensor& expected, std::uint64_t first, std::vector<erased_metric>& metrics,
                const kernel_set& kernels) {
    const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(chunk_size, expected.size() - first));
    chunk_reader<Work> a(actual, first, count);
    chunk_reader<Work> e(expected, first, count);
    const bool complex = is_complex(actual.type()) || is_complex(expected.type());
    for (std::size_t done = 0; done < count; done += block_size) {
        const std::size_t size = smaller(block_size, count - done);
        const std::size_t ahead = smaller(done + block_size, count - size);
        const tensor_block<Work> next{a.block_at(done, size, kernels),
                                      e.block_at(done, size, kernels),
                                      first + done,
                                      {&kernels, complex, a.bytes_at(ahead), e.bytes_at(ahead)}};
        for (erased_metric& metric : metrics) metric.add(next);
    }
    data_of(actual).source->confirm();
    data_of(expected).source->confirm();
}

/// Gives every element of two tensors of one size to the `metrics`, which must be fresh, in the narrowest type that
/// holds both sides exactly.
inline void run_pass(const tensor& actual, const tensor& expected, std::vector<erased_metric>& metrics,
                     const pass_settings& settings) {
    const codec& a = codec_for(data_of(actual).stored);
    const codec& e = codec_for(data_of(expected).stored);
    const auto feed = a.to_element != nullptr || e.to_element != nullptr ? feed_chunk<element>
                      : a.to_double != nullptr || e.to_double != nullptr ? feed_chunk<double>
                                                                         : feed_chunk<float>;
    const std::uint64_t size = expected.size();
    if (size == 0) return;
    if (size <= chunk_size) return feed(actual, expected, 0, metrics, *settings.kernels);

    const std::vector<erased_metric> fresh = metrics;
    const auto measure_chunk = [&](std::size_t index) {
        std::vector<erased_metric> part = fresh;
        feed(actual, expected, std::uint64_t{index} * chunk_size, part, *settings.kernels);
        return part;
    };
    const auto merge_chunk = [&](std::size_t index, std::vector<erased_metric>&& part) {
        if (settings.progress) settings.progress(static_cast<double>(index * chunk_size) / static_cast<double>(size));
        if (index == 0) return metrics.swap(part);
        for (std::size_t i = 0; i < metrics.size(); ++i) metrics[i].merge(part[i]);
    };
    const bool sequential = data_of(actual).source->is_sequential() || data_of(expected).source->is_sequential();
    parallel_in_order(static_cast<std::size_t>((size + chunk_size - 1) / chunk_size), sequential ? 1 : settings.threads,
                      measure_chunk, merge_chunk);
}

}  // namespace assay::inline ASSAY_ABI::detail
