/// Copies a box of elements from a source to memory in which its axes have another order.
#pragma once

#include <assay/tensor/detail/source/element_source.hpp>
#include <assay/tensor/detail/source/transposition.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The steps are in elements.
struct box_axis {
    std::int64_t count;
    std::int64_t from_step;
    std::int64_t to_step;
};

/// Calls `visit(from, to)` with the offsets of each index of the `axes`, the first of which changes fastest.
template <class Visit>
void for_each_offset(std::span<const box_axis> axes, Visit visit) {
    std::vector<std::int64_t> index(axes.size());
    for (std::int64_t from = 0, to = 0;;) {
        visit(from, to);
        std::size_t axis = 0;
        for (; axis < axes.size() && ++index[axis] == axes[axis].count; ++axis) {
            from -= (axes[axis].count - 1) * axes[axis].from_step;
            to -= (axes[axis].count - 1) * axes[axis].to_step;
            index[axis] = 0;
        }
        if (axis == axes.size()) return;
        from += axes[axis].from_step;
        to += axes[axis].to_step;
    }
}

/// It serves one thread. A box is read in one forward sweep. One that must be transposed is first packed, so it should
/// fit in the cache.
class box_copier {
public:
    static constexpr std::int64_t window_elements = 1 << 20;

    /// The `source` has `total` elements.
    box_copier(const element_source& source, std::size_t element_size, std::int64_t total) noexcept
        : source_(source), size_(element_size), bytes_(static_cast<std::int64_t>(element_size)), total_(total) {}

    /// `axes` go from the fastest in the source to the slowest, and there is one at least.
    void copy(std::vector<box_axis> axes, std::int64_t from, std::byte* to) {
        const auto across =
            std::find_if(axes.begin(), axes.end(), [](const box_axis& each) { return each.to_step == 1; });
        if (across == axes.begin() || across == axes.end()) return sweep(std::move(axes), from, to);
        std::vector<box_axis> to_packed = axes;
        std::int64_t volume = 1;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            // Lines that lie a power of two apart would push each other out of the cache.
            if (&axes[axis] == &*across && volume * bytes_ % 1024 == 0) volume += 64 / bytes_;
            axes[axis].from_step = to_packed[axis].to_step = volume;
            volume *= axes[axis].count;
        }
        std::byte* const packed = packed_.room_for(static_cast<std::size_t>(volume) * size_);
        sweep(std::move(to_packed), from, packed);
        const box_axis rows = axes.front();
        const box_axis columns = *across;
        axes.erase(across);
        for_each_offset(std::span(axes).subspan(1), [&](std::int64_t corner, std::int64_t place) {
            copy_transposed(packed + corner * bytes_, columns.from_step, to + place * bytes_, rows.to_step, rows.count,
                            columns.count, size_);
        });
    }

private:
    void sweep(std::vector<box_axis> axes, std::int64_t from, std::byte* to) {
        while (axes.size() > 1 && axes[1].from_step == axes[0].count * axes[0].from_step &&
               axes[1].to_step == axes[0].count * axes[0].to_step) {
            axes[0].count *= axes[1].count;
            axes.erase(axes.begin() + 1);
        }
        // Beyond a wide gap, reading ahead would fetch mostly bytes that this box does not need.
        constexpr std::int64_t wide_gap_bytes = 1 << 14;
        std::int64_t dense = 1 + (axes[0].count - 1) * axes[0].from_step;
        auto axis = axes.begin() + 1;
        for (; axis != axes.end() && (axis->from_step - dense) * bytes_ <= wide_gap_bytes; ++axis)
            dense += (axis->count - 1) * axis->from_step;
        const std::int64_t reach = axis == axes.end() ? window_elements : (std::min)(dense, window_elements);
        for_each_offset(std::span(axes).subspan(1), [&](std::int64_t start, std::int64_t place) {
            copy_run(axes[0], from + start, to + place * bytes_, reach);
        });
    }

    void copy_run(const box_axis& run, std::int64_t from, std::byte* to, std::int64_t reach) {
        for (std::int64_t left = run.count; left > 0;) {
            if (from < first_ || from >= end_) {
                const std::int64_t count = (std::min)(total_ - from, reach);
                first_ = end_ = from;
                window_ = source_.read(static_cast<std::uint64_t>(from), static_cast<std::size_t>(count), buffer_);
                end_ += count;
            }
            const std::int64_t count =
                run.from_step == 0 ? left : (std::min)(left, (end_ - 1 - from) / run.from_step + 1);
            copy_strided(window_ + (from - first_) * bytes_, run.from_step, to, run.to_step, count, size_);
            from += count * run.from_step;
            left -= count;
            if (left > 0) to += count * run.to_step * bytes_;
        }
    }

    const element_source& source_;
    std::size_t size_;
    std::int64_t bytes_;
    std::int64_t total_;
    read_buffer packed_;
    // The part of the source that is at hand.
    read_buffer buffer_;
    const std::byte* window_ = nullptr;
    std::int64_t first_ = 0;
    std::int64_t end_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
