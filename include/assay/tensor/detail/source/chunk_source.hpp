/// Where a tensor's bytes come from. Any part can be read, and read again, so no tensor has to fit in memory.
#pragma once

#include <assay/tensor/shape.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Keeps what a read returned alive. Each reader has its own, reuses it, and keeps it on one thread.
struct chunk_storage {
    std::vector<std::byte> copied;
    std::shared_ptr<const void> mapped;

    std::byte* room_for(std::size_t size) {
        if (copied.size() < size) copied.resize(size);
        return copied.data();
    }
};

class chunk_source {
public:
    virtual ~chunk_source() = default;

    /// The bytes last until `storage` is used again. Several threads may read at once.
    virtual const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const = 0;

    /// True when going back is slow, so that one thread should read it from start to end.
    [[nodiscard]] virtual bool is_sequential() const noexcept { return false; }

    /// Throws if what was read so far cannot be trusted, because its file has changed. Call it before any verdict.
    virtual void confirm() const {}
};

using shared_chunks = std::shared_ptr<const chunk_source>;

class memory_chunks final : public chunk_source {
public:
    explicit memory_chunks(const void* data, std::shared_ptr<const void> owner = {}) noexcept
        : data_(static_cast<const std::byte*>(data)), owner_(std::move(owner)) {}

    const std::byte* read(std::uint64_t offset, std::size_t, chunk_storage&) const override { return data_ + offset; }

private:
    const std::byte* data_;
    std::shared_ptr<const void> owner_;
};

/// Copies `count` elements of `size` bytes; the steps are in elements.
inline void copy_strided(const std::byte* from, std::int64_t from_step, std::byte* to, std::int64_t to_step,
                         std::int64_t count, std::size_t size) noexcept {
    const auto copy_each = [&](auto known_size) {
        const auto bytes = static_cast<std::int64_t>(known_size);
        for (std::int64_t i = 0; i < count; ++i)
            std::memcpy(to + i * to_step * bytes, from + i * from_step * bytes, known_size);
    };
    if (from_step == 1 && to_step == 1) {
        std::memcpy(to, from, static_cast<std::size_t>(count) * size);
    } else if (size == 4) {
        copy_each(std::integral_constant<std::size_t, 4>());
    } else if (size == 2) {
        copy_each(std::integral_constant<std::size_t, 2>());
    } else {
        copy_each(size);
    }
}

/// Strided memory, of at least one axis, read in row-major order.
class strided_chunks final : public chunk_source {
public:
    strided_chunks(const void* origin, std::size_t element_size, extents shape, extents strides) noexcept
        : origin_(static_cast<const std::byte*>(origin)),
          element_size_(element_size),
          shape_(std::move(shape)),
          strides_(std::move(strides)) {}

    const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const override {
        std::byte* const gathered = storage.room_for(size);
        const auto bytes = static_cast<std::int64_t>(element_size_);
        const auto wanted = static_cast<std::int64_t>(size / element_size_);
        extents index = index_at(offset / element_size_, shape_);
        for (std::int64_t done = 0; done < wanted;) {
            const std::int64_t row_left = shape_.back() - index.back();
            const std::int64_t run = row_left < wanted - done ? row_left : wanted - done;
            copy_strided(origin_ + offset_of(index, strides_) * bytes, strides_.back(), gathered + done * bytes, 1, run,
                         element_size_);
            done += run;
            index.back() = 0;
            for (std::size_t axis = index.size() - 1; axis-- > 0 && ++index[axis] == shape_[axis];) index[axis] = 0;
        }
        return gathered;
    }

private:
    const std::byte* origin_;
    std::size_t element_size_;
    extents shape_;
    extents strides_;
};

}  // namespace assay::inline ASSAY_ABI::detail
