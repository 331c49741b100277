/// A tensor that is stored as boxes, each a tensor of its own, read as a whole without joining them in memory.
#pragma once

#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/element_source.hpp>

#include <algorithm>
#include <cstring>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct stored_tile {
    extents corner;
    extents shape;
    std::function<shared_source()> open;
};

class tiled_source final : public element_source {
public:
    /// The `tiles` must lie within the shape. An element that none of them holds is the error `gap` in `file`.
    tiled_source(std::vector<stored_tile> tiles, extents shape, std::size_t element_size, std::string file,
                 std::string gap)
        : tiles_(std::move(tiles)),
          shape_(std::move(shape)),
          element_size_(element_size),
          file_(std::move(file)),
          gap_(std::move(gap)),
          sources_(tiles_.size()) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        std::byte* const gathered = buffer.room_for(count * element_size_);
        read_buffer piece;
        for (std::size_t done = 0; done < count;) {
            extents index = index_at(position + done, shape_);
            const auto [tile, source] = tile_at(index);
            for (std::size_t axis = 0; axis < index.size(); ++axis) index[axis] -= tile->corner[axis];
            const std::int64_t offset = offset_of(index, row_major_strides(tile->shape));
            const std::int64_t length = run_length(*tile);
            const std::size_t run = (std::min)(count - done, static_cast<std::size_t>(length - offset % length));
            std::memcpy(gathered + done * element_size_, source->read(static_cast<std::uint64_t>(offset), run, piece),
                        run * element_size_);
            done += run;
        }
        return gathered;
    }

    void confirm() const override {
        const std::lock_guard lock(mutex_);
        for (const std::size_t tile : open_) sources_[tile]->confirm();
    }

private:
    /// How many elements in a row of the tile are also in a row in the whole.
    [[nodiscard]] std::int64_t run_length(const stored_tile& tile) const noexcept {
        std::int64_t length = 1;
        for (std::size_t axis = shape_.size(); axis-- > 0;) {
            length *= tile.shape[axis];
            if (tile.shape[axis] != shape_[axis]) break;
        }
        return length;
    }

    static bool holds(const stored_tile& tile, const extents& index) noexcept {
        for (std::size_t axis = 0; axis < index.size(); ++axis) {
            if (index[axis] < tile.corner[axis] || index[axis] - tile.corner[axis] >= tile.shape[axis]) return false;
        }
        return true;
    }

    /// Only some tiles are kept open, since each takes a descriptor.
    std::pair<const stored_tile*, shared_source> tile_at(const extents& index) const {
        constexpr std::size_t most_open = 64;
        const std::lock_guard lock(mutex_);
        std::size_t tried = 0;
        for (; tried < tiles_.size() && !holds(tiles_[last_], index); ++tried) last_ = (last_ + 1) % tiles_.size();
        if (tried == tiles_.size()) throw error({file_}, gap_);
        if (!sources_[last_]) {
            sources_[last_] = tiles_[last_].open();
            open_.push_back(last_);
        }
        if (open_.size() > most_open) {
            sources_[open_.front()]->confirm();
            sources_[open_.front()].reset();
            open_.pop_front();
        }
        return {&tiles_[last_], sources_[last_]};
    }

    std::vector<stored_tile> tiles_;
    extents shape_;
    std::size_t element_size_;
    std::string file_;
    std::string gap_;
    mutable std::mutex mutex_;
    mutable std::vector<shared_source> sources_;
    mutable std::deque<std::size_t> open_;
    mutable std::size_t last_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
