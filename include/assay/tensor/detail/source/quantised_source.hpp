/// Values that are stored as blocks of codes with their scales, decoded to float32 as they are read.
#pragma once

#include <assay/tensor/detail/source/element_source.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

struct decoded_block {
    std::array<float, 256> values;
    std::array<float, 256> steps;  ///< How far each value is from the next one that its block could hold.
    float slack;                   ///< What rounding the block's scales can add to the error of any value.
    float mx_scale = 0;            ///< MXFP4's scale, which is a power of two; else 0.
};

struct block_format {
    std::string_view name;
    std::size_t values;
    std::size_t bytes;
    double usual_noise;  ///< The rel_l2 that it leaves in Gaussian data.
    void (*decode)(const std::byte* block, decoded_block& decoded) noexcept;
    /// The most that a value is off by. Rounding takes half a step, and a quantiser that searches for the best scale
    /// also cuts the largest values off.
    double most_steps = 2;
};

class quantised_source final : public element_source {
public:
    /// Each element of `blocks` is one block. `format` must outlive the source.
    quantised_source(shared_source blocks, const block_format& format, bool is_weighted) noexcept
        : blocks_(std::move(blocks)), format_(&format), is_weighted_(is_weighted) {}

    [[nodiscard]] const block_format& format() const noexcept { return *format_; }

    /// Its scales were fitted to the elements that matter most to the model, at the cost of the others.
    [[nodiscard]] bool is_weighted() const noexcept { return is_weighted_; }

    /// Calls `take(block, first, size, done)` for each block that the range meets: its `size` values from `first` on
    /// follow the `done` that came before.
    template <class Take>
    void each_block(std::uint64_t position, std::size_t count, Take take) const {
        if (count == 0) return;
        const std::size_t length = format_->values;
        auto first = static_cast<std::size_t>(position % length);
        read_buffer buffer;
        const std::byte* block = blocks_->read(position / length, (first + count + length - 1) / length, buffer);
        decoded_block decoded;
        for (std::size_t done = 0; done < count; block += format_->bytes, first = 0) {
            const std::size_t size = (std::min)(length - first, count - done);
            format_->decode(block, decoded);
            take(decoded, first, size, done);
            done += size;
        }
    }

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        std::byte* const values = buffer.room_for(count * sizeof(float));
        each_block(position, count,
                   [&](const decoded_block& block, std::size_t first, std::size_t size, std::size_t done) {
                       std::memcpy(values + done * sizeof(float), &block.values[first], size * sizeof(float));
                   });
        return values;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return blocks_->is_sequential(); }
    void confirm() const override { blocks_->confirm(); }
    [[nodiscard]] const quantised_source* quantised() const noexcept override { return this; }

private:
    shared_source blocks_;
    const block_format* format_;
    bool is_weighted_;
};

}  // namespace assay::inline ASSAY_ABI::detail
