/// Data whose axes are stored in another order, such as Fortran's, read in row-major order in bounded memory.
#pragma once

#include <assay/tensor/detail/source/memory_source.hpp>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// It gathers a slab at a time, in one forward sweep over the source. A slab is consecutive in row-major order: one
/// index on the leading axes, a range on the next, and all of the others.
class reordered_source final : public element_source {
public:
    static constexpr std::int64_t window_elements = 1 << 18;

    /// `strides` are in elements of `source`, and none is negative. They may be 0, and may leave gaps.
    reordered_source(shared_source source, std::size_t element_size, extents shape, extents strides,
                     std::size_t slab_bytes = std::size_t{1} << 25)
        : source_(std::move(source)),
          element_size_(static_cast<std::int64_t>(element_size)),
          slab_elements_(static_cast<std::int64_t>(slab_bytes / element_size)),
          total_(span_of(shape, strides)),
          shape_(std::move(shape)),
          strides_(std::move(strides)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::uint64_t offset = position * static_cast<std::uint64_t>(element_size_);
        const std::size_t size = count * static_cast<std::size_t>(element_size_);
        std::byte* const gathered = buffer.room_for(size);
        const std::lock_guard lock(mutex_);
        for (std::size_t done = 0; done < size;) {
            const std::uint64_t at = offset + done;
            if (at < slab_start_ || at >= slab_start_ + slab_.size())
                load_slab(at / static_cast<std::uint64_t>(element_size_));
            const auto skipped = static_cast<std::size_t>(at - slab_start_);
            const std::size_t run = (std::min)(size - done, slab_.size() - skipped);
            std::memcpy(gathered + done, slab_.data() + skipped, run);
            done += run;
        }
        return gathered;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return true; }
    void confirm() const override { source_->confirm(); }

private:
    struct slab_axis {
        std::int64_t count;
        std::int64_t from_step;
        std::int64_t to_step;
        std::int64_t index = 0;
    };

    /// The part of the source that is at hand, in elements.
    struct window {
        read_buffer buffer;
        const std::byte* bytes = nullptr;
        std::int64_t first = 0;
        std::int64_t end = 0;
    };

    static std::int64_t span_of(const extents& shape, const extents& strides) noexcept {
        std::int64_t span = 1;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) span += (shape[axis] - 1) * strides[axis];
        return span;
    }

    void load_slab(std::uint64_t position) const {
        const extents packed = row_major_strides(shape_);
        std::size_t split = 0;
        while (packed[split] > slab_elements_) ++split;
        extents corner = index_at(position, shape_);
        std::fill(corner.begin() + static_cast<std::ptrdiff_t>(split) + 1, corner.end(), 0);
        const std::int64_t thickness = slab_elements_ / packed[split];
        corner[split] -= corner[split] % thickness;

        std::vector<slab_axis> axes;
        for (std::size_t axis = split; axis < shape_.size(); ++axis) {
            const std::int64_t count =
                axis == split ? (std::min)(thickness, shape_[axis] - corner[axis]) : shape_[axis];
            if (count == 1) continue;
            const auto slower = [&](const slab_axis& other) { return other.from_step > strides_[axis]; };
            axes.insert(std::find_if(axes.begin(), axes.end(), slower), {count, strides_[axis], packed[axis]});
        }
        std::int64_t size = element_size_;
        for (const slab_axis& axis : axes) size *= axis.count;
        axes.resize((std::max)(axes.size(), std::size_t{2}), {1, 1, 1});

        // Should the sweep throw, no half-filled slab is left to be trusted.
        std::vector<std::byte> filling = std::exchange(slab_, {});
        filling.resize(static_cast<std::size_t>(size));
        sweep(axes, offset_of(corner, strides_), filling.data());
        slab_ = std::move(filling);
        slab_start_ = static_cast<std::uint64_t>(offset_of(corner, packed) * element_size_);
    }

    /// `axes` go from the fastest in the source to the slowest.
    void sweep(std::vector<slab_axis>& axes, std::int64_t from, std::byte* slab) const {
        constexpr std::int64_t wide_gap_bytes = 1 << 14;
        const bool sparse = (axes[1].from_step - axes[0].count * axes[0].from_step) * element_size_ > wide_gap_bytes;
        window at_hand;
        for (std::int64_t to = 0;;) {
            copy_run(axes.front(), from, slab + to * element_size_, sparse, at_hand);
            auto axis = axes.begin() + 1;
            for (; axis != axes.end() && ++axis->index == axis->count; ++axis) {
                from -= (axis->count - 1) * axis->from_step;
                to -= (axis->count - 1) * axis->to_step;
                axis->index = 0;
            }
            if (axis == axes.end()) return;
            from += axis->from_step;
            to += axis->to_step;
        }
    }

    /// When runs are `sparse`, reading ahead would fetch mostly bytes that this slab does not need.
    void copy_run(const slab_axis& run, std::int64_t from, std::byte* to, bool sparse, window& at_hand) const {
        for (std::int64_t left = run.count; left > 0;) {
            if (from < at_hand.first || from >= at_hand.end) {
                const std::int64_t wanted = sparse ? (left - 1) * run.from_step + 1 : window_elements;
                at_hand.first = from;
                at_hand.end = (std::min)(total_, from + (std::min)(wanted, window_elements));
                at_hand.bytes = source_->read(static_cast<std::uint64_t>(from),
                                              static_cast<std::size_t>(at_hand.end - from), at_hand.buffer);
            }
            const std::int64_t count =
                run.from_step == 0 ? left : (std::min)(left, (at_hand.end - 1 - from) / run.from_step + 1);
            copy_strided(at_hand.bytes + (from - at_hand.first) * element_size_, run.from_step, to, run.to_step, count,
                         static_cast<std::size_t>(element_size_));
            from += count * run.from_step;
            left -= count;
            if (left > 0) to += count * run.to_step * element_size_;
        }
    }

    shared_source source_;
    std::int64_t element_size_;
    std::int64_t slab_elements_;
    std::int64_t total_;
    extents shape_;
    extents strides_;
    mutable std::mutex mutex_;
    mutable std::vector<std::byte> slab_;
    mutable std::uint64_t slab_start_ = 0;  // In bytes.
};

}  // namespace assay::inline ASSAY_ABI::detail
