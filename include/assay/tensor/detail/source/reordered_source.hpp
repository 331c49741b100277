/// Data whose axes are stored in another order, such as Fortran's, read in row-major order in bounded memory.
#pragma once

#include <assay/io/detail/files/huge_pages.hpp>
#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/box_copier.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// It gathers a slab at a time. A slab is consecutive in row-major order: one index on the leading axes, a range on the
/// next, and all of the others. It is cut into boxes, which the threads that wait for it share out.
class reordered_source final : public element_source {
public:
    /// `strides` are in elements of `source`, and none is negative. They may be 0, and may leave gaps.
    reordered_source(shared_source source, std::size_t element_size, extents shape, extents strides,
                     std::size_t slab_bytes = std::size_t{1} << 25)
        : source_(std::move(source)),
          element_size_(element_size),
          slab_elements_(static_cast<std::int64_t>(slab_bytes / element_size)),
          total_(span_of(shape, strides)),
          shape_(std::move(shape)),
          strides_(std::move(strides)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        buffer.shared.reset();
        std::byte* gathered = nullptr;
        for (std::size_t done = 0; done < count;) {
            const std::shared_ptr<const slab> held = slab_at(position + done, count - done);
            const auto skipped = static_cast<std::size_t>(position + done - held->first);
            const std::size_t run = (std::min)(count - done, held->size - skipped);
            const std::byte* const start = held->bytes + skipped * element_size_;
            // A short range is copied, so that readers who keep it do not keep a slab each.
            if (run == count && count >= held->size / 64) return buffer.shared = held, start;
            if (done == 0) gathered = buffer.room_for(count * element_size_);
            std::memcpy(gathered + done * element_size_, start, run * element_size_);
            done += run;
        }
        return gathered != nullptr ? gathered : buffer.room_for(0);
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return true; }
    [[nodiscard]] std::size_t most_readers() const noexcept override { return source_->is_sequential() ? 1 : 4; }
    [[nodiscard]] std::uint64_t held_bytes() const noexcept override {
        const std::int64_t slabs = most_readers() == 1 ? 1 : 2;
        std::int64_t elements = 1;
        for (const std::int64_t extent : shape_) elements *= extent;
        return static_cast<std::uint64_t>((std::min)(elements, slabs * slab_elements_)) * element_size_ +
               source_->held_bytes();
    }
    void confirm() const override { source_->confirm(); }

private:
    struct slab {
        std::uint64_t first = 0;
        std::size_t size = 0;
        std::int64_t from = 0;
        std::vector<box_axis> axes{};  // From the fastest in the source to the slowest.
        extents box{};                 // A box's extent on each.
        std::int64_t boxes = 1;
        std::int64_t started = 0;
        std::int64_t copied = 0;
        std::exception_ptr failure{};
        read_buffer storage{};
        std::byte* bytes = nullptr;
        std::size_t readers = 0;
        std::uint64_t handed_out = 0;
    };

    struct shelf {
        std::mutex mutex;
        std::condition_variable changed;
        std::vector<std::unique_ptr<slab>> slabs;  // The latest last.
    };

    static std::int64_t span_of(const extents& shape, const extents& strides) noexcept {
        std::int64_t span = 1;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) span += (shape[axis] - 1) * strides[axis];
        return span;
    }

    std::shared_ptr<const slab> slab_at(std::uint64_t position, std::size_t wanted) const {
        std::unique_lock lock(shelf_->mutex);
        slab& found = find_or_plan(position);
        ++found.readers;
        found.handed_out += (std::min<std::uint64_t>)(wanted, found.first + found.size - position);
        lock.unlock();
        std::shared_ptr<const slab> held(&found, [owner = shelf_](slab* done) {
            const std::lock_guard guard(owner->mutex);
            --done->readers;
        });
        help_to_fill(found);
        return held;
    }

    /// A new slab takes the memory of the oldest that is not being read. A second is kept while a thread lags.
    slab& find_or_plan(std::uint64_t position) const {
        std::vector<std::unique_ptr<slab>>& slabs = shelf_->slabs;
        for (const auto& each : slabs) {
            if (position - each->first < each->size && !each->failure) return *each;
        }
        auto made = std::make_unique<slab>(plan_slab(position));
        const auto idle = std::find_if(slabs.begin(), slabs.end(), [](const auto& each) { return each->readers == 0; });
        if (idle != slabs.end() && (slabs.size() > 1 || most_readers() == 1 || (*idle)->handed_out >= (*idle)->size)) {
            made->storage = std::move((*idle)->storage);
            slabs.erase(idle);
        }
        made->bytes = made->storage.room_for(made->size * element_size_);
        prefer_huge_pages(made->bytes, made->size * element_size_);
        return *slabs.emplace_back(std::move(made));
    }

    [[nodiscard]] slab plan_slab(std::uint64_t position) const {
        const extents packed = row_major_strides(shape_);
        std::size_t split = 0;
        while (packed[split] > slab_elements_) ++split;
        extents corner = index_at(position, shape_);
        std::fill(corner.begin() + static_cast<std::ptrdiff_t>(split) + 1, corner.end(), 0);
        const std::int64_t thickness = slab_elements_ / packed[split];
        corner[split] -= corner[split] % thickness;

        slab made{static_cast<std::uint64_t>(offset_of(corner, packed)), 1, offset_of(corner, strides_)};
        for (std::size_t axis = split; axis < shape_.size(); ++axis) {
            const std::int64_t count =
                axis == split ? (std::min)(thickness, shape_[axis] - corner[axis]) : shape_[axis];
            if (count == 1) continue;
            const auto slower = [&](const box_axis& other) { return other.from_step > strides_[axis]; };
            made.axes.insert(std::find_if(made.axes.begin(), made.axes.end(), slower),
                             {count, strides_[axis], packed[axis]});
            made.size *= static_cast<std::size_t>(count);
        }
        if (made.axes.empty()) made.axes.push_back({1, 1, 1});
        cut_into_boxes(made);
        return made;
    }

    /// A box has long runs in the source. Unless going back there is slow, it also has whole cache lines in the slab.
    void cut_into_boxes(slab& whole) const {
        const auto least_of = [&](const box_axis& axis) {
            const auto few_lines = static_cast<std::int64_t>(128 / element_size_);
            return axis.to_step == 1 && !source_->is_sequential() ? (std::min)(axis.count, few_lines) : 1;
        };
        std::int64_t room = slab_elements_ / 64 + 1;
        for (const box_axis& axis : whole.axes) room = (std::max<std::int64_t>)(room / least_of(axis), 1);
        for (const box_axis& axis : whole.axes) {
            const std::int64_t extent = (std::min)(axis.count, room * least_of(axis));
            room = (std::max<std::int64_t>)(room * least_of(axis) / extent, 1);
            whole.box.push_back(extent);
            whole.boxes *= (axis.count + extent - 1) / extent;
        }
    }

    void copy_box(const slab& whole, std::int64_t index, box_copier& copier) const {
        std::vector<box_axis> axes = whole.axes;
        std::int64_t from = whole.from;
        std::int64_t to = 0;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const std::int64_t along = (axes[axis].count + whole.box[axis] - 1) / whole.box[axis];
            const std::int64_t first = index % along * whole.box[axis];
            index /= along;
            from += first * axes[axis].from_step;
            to += first * axes[axis].to_step;
            axes[axis].count = (std::min)(whole.box[axis], axes[axis].count - first);
        }
        copier.copy(std::move(axes), from, whole.bytes + static_cast<std::size_t>(to) * element_size_);
    }

    /// Returns when the slab is full. If any box fails, each thread throws.
    void help_to_fill(slab& whole) const {
        box_copier copier(*source_, element_size_, total_);
        std::unique_lock lock(shelf_->mutex);
        while (whole.started < whole.boxes && !whole.failure) {
            const std::int64_t index = whole.started++;
            std::exception_ptr failure;
            lock.unlock();
            try {
                copy_box(whole, index, copier);
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();
            if (failure) whole.failure = failure;
            if (++whole.copied == whole.boxes || failure) shelf_->changed.notify_all();
        }
        shelf_->changed.wait(lock, [&] { return whole.copied == whole.boxes || whole.failure; });
        if (whole.failure) std::rethrow_exception(whole.failure);
    }

    shared_source source_;
    std::size_t element_size_;
    std::int64_t slab_elements_;
    std::int64_t total_;
    extents shape_;
    extents strides_;
    std::shared_ptr<shelf> shelf_ = std::make_shared<shelf>();  // A read_buffer may outlive the source.
};

}  // namespace assay::inline ASSAY_ABI::detail
