/// A tensor whose type is known at run time, wherever its data is: in memory, in a file or in an archive.
#pragma once

#include <assay/tensor/chunk_source.hpp>
#include <assay/tensor/codec.hpp>
#include <assay/tensor/view.hpp>

#include <memory>
#include <span>
#include <utility>

namespace assay::inline ASSAY_ABI {

/// Cheap to copy: copies share the data, which is read on demand.
class tensor {
public:
    /// The memory that `view` shows must outlive the tensor.
    template <class Number>
    explicit tensor(const tensor_view<Number>& view)
        : tensor(detail::codec_of<detail::format_of<Number>>, view.shape(), nullptr) {
        chunks_.reset(detail::is_row_major(shape_, view.strides())
                          ? static_cast<detail::chunk_source*>(new detail::memory_chunks(view.origin()))
                          : new detail::strided_chunks(view.origin(), sizeof(Number), shape_, view.strides()));
    }

    /// For assay's readers. `chunks` gives the elements in row-major order, in this machine's byte order.
    tensor(const detail::codec& codec, extents shape, detail::shared_chunks chunks)
        : codec_(&codec), shape_(std::move(shape)), size_(detail::element_count(shape_)), chunks_(std::move(chunks)) {}

    [[nodiscard]] dtype type() const noexcept { return codec_->type; }
    [[nodiscard]] const extents& shape() const noexcept { return shape_; }
    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

    /// Fills `values` from `position` on, in row-major order. Of complex elements it gives the real parts.
    void read(std::uint64_t position, std::span<double> values) const {
        if (position > size_ || values.size() > size_ - position) throw error("cannot read past the end of a tensor");
        if (values.empty()) return;
        detail::chunk_storage storage;
        const double* widened =
            codec_->to_double(bytes(position, values.size(), storage), values.size(), values.data(), {});
        if (widened != values.data()) std::memcpy(values.data(), widened, values.size_bytes());
    }

    // These three are for assay's own use.
    [[nodiscard]] const detail::codec& codec() const noexcept { return *codec_; }
    [[nodiscard]] const detail::shared_chunks& chunks() const noexcept { return chunks_; }
    const std::byte* bytes(std::uint64_t position, std::size_t count, detail::chunk_storage& storage) const {
        return chunks_->read(position * codec_->size, count * codec_->size, storage);
    }

private:
    const detail::codec* codec_;
    extents shape_;
    std::uint64_t size_;
    detail::shared_chunks chunks_;
};

}  // namespace assay::inline ASSAY_ABI
