/// A tensor as torch.save describes it: a strided view of a storage.
#pragma once

#include <assay/tensor/detail/formats/block_formats.hpp>
#include <assay/tensor/detail/formats/named_tensor.hpp>
#include <assay/tensor/detail/source/byte_range.hpp>
#include <assay/tensor/detail/source/reordered_source.hpp>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct torch_view {
    std::string storage{};
    dtype type = dtype::u8;
    bool is_fp4 = false;  ///< Each byte is two values.
    std::uint64_t offset = 0;
    extents shape{};
    extents strides{};
    bool is_negated = false;  ///< PyTorch does both lazily, so the stored values are not.
    bool is_conjugated = false;
};

/// Flips the sign of floats, or of either part of complex ones.
class negated_source final : public element_source {
public:
    negated_source(shared_source source, dtype type, bool real, bool imaginary)
        : source_(std::move(source)), signs_(facts(type).size) {
        const std::size_t word = signs_.size() / (is_complex(type) ? 2 : 1);
        const std::size_t top = std::endian::native == std::endian::little ? word - 1 : 0;
        if (real) signs_[top] = std::byte{0x80};
        if (imaginary && is_complex(type)) signs_[word + top] = std::byte{0x80};
    }

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        read_buffer stored;
        const std::byte* const original = source_->read(position, count, stored);
        std::byte* const flipped = buffer.room_for(count * signs_.size());
        for (std::size_t i = 0; i < count * signs_.size(); ++i) flipped[i] = original[i] ^ signs_[i % signs_.size()];
        return flipped;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return source_->is_sequential(); }
    void confirm() const override { source_->confirm(); }

private:
    shared_source source_;
    std::vector<std::byte> signs_;
};

/// How many elements lie from a view's first to its last. Throws if that is more than `room`.
inline std::uint64_t span_of(const torch_view& view, std::uint64_t room, const std::string& file) {
    std::vector<std::pair<std::int64_t, std::int64_t>> axes;
    for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
        if (view.shape[axis] > 1 && view.strides[axis] != 0)
            axes.emplace_back(view.strides[axis], view.shape[axis] - 1);
    }
    std::sort(axes.begin(), axes.end());
    std::uint64_t span = 1;
    bool overlaps = false;
    for (const auto& [signed_stride, signed_steps] : axes) {
        const auto stride = static_cast<std::uint64_t>(signed_stride);
        const auto steps = static_cast<std::uint64_t>(signed_steps);
        overlaps = overlaps || stride < span;
        span = span > room || stride > (room - span) / steps ? room + 1 : span + stride * steps;
    }
    if (span > room) {
        throw error({file}, concat({"a tensor of the shape ", extents_text(view.shape),
                                    " reaches past the end of its storage ", in_quotes(view.storage)}));
    }
    constexpr std::uint64_t most_overlapping = 1 << 18;  // Within this, going back for each row is cheap.
    if (overlaps && span > most_overlapping)
        throw unsupported_array({file}, "it is a large view whose rows overlap; save it contiguous");
    return span;
}

inline tensor tensor_of_view(const torch_view& view, const byte_range& storage, std::endian order) {
    const std::size_t size = facts(view.type).size;
    shared_source data = storage.elements(size);
    if (element_count(view.shape, storage.name()) != 0) {
        const std::uint64_t held = storage.size() / size;
        const std::uint64_t span = span_of(view, held - (std::min)(held, view.offset), storage.name());
        data =
            in_native_order(storage.part(view.offset * size, span * size, "a tensor").elements(size), view.type, order);
        if (!is_row_major(view.shape, view.strides)) {
            extents strides = view.strides;
            for (std::size_t axis = 0; axis < strides.size(); ++axis) strides[axis] *= view.shape[axis] > 1 ? 1 : 0;
            data = std::make_shared<reordered_source>(data, size, view.shape, std::move(strides));
        }
    }
    if (view.is_negated || view.is_conjugated)
        data =
            std::make_shared<negated_source>(data, view.type, view.is_negated, view.is_negated != view.is_conjugated);
    if (!view.is_fp4) return make_tensor({view.type, std::move(data)}, view.shape);
    extents shape = view.shape.empty() ? extents{1} : view.shape;
    shape.back() *= 2;
    return quantised_tensor(std::move(data), blocks::fp4, std::move(shape));
}

}  // namespace assay::inline ASSAY_ABI::detail
