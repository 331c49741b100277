/// Where a tensor's elements come from. Any range can be read, and read again, so no tensor has to fit in memory.
#pragma once

#include <assay/tensor/dtype.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace assay::inline ASSAY_ABI::detail {

/// Keeps what a read returned alive. Each reader has its own, reuses it, and keeps it on one thread.
struct read_buffer {
    std::shared_ptr<const void> shared;  ///< A mapped window, or bytes that the source keeps for several readers.

    /// Its bytes are unset, or else what an earlier call left, if that was as large.
    std::byte* room_for(std::size_t size) {
        // A vector that spans two cache lines is slow to load. An aligned operator new would do, but glibc then
        // reuses few of the blocks that were freed, and memory grows with every tensor.
        constexpr std::size_t line = 64;
        if (size_ < size || !room_) {
            room_.reset(static_cast<std::byte*>(::operator new(size + line)));
            size_ = size;
        }
        return room_.get() + (line - reinterpret_cast<std::uintptr_t>(room_.get()) % line);
    }

private:
    struct release {
        void operator()(std::byte* room) const noexcept { ::operator delete(room); }
    };

    std::unique_ptr<std::byte, release> room_;
    std::size_t size_ = 0;
};

class fingerprint_source;
class quantised_source;

/// So many bytes of each side are still in the cache when they have been copied.
inline constexpr std::size_t best_copy_size = std::size_t{1} << 18;

class element_source {
public:
    virtual ~element_source() = default;

    /// `count` elements from `position` on, in row-major order and this machine's byte order. They last until `buffer`
    /// is used again. Several threads may read at once.
    virtual const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const = 0;

    /// True when going back is slow, so that one thread should read it from start to end.
    [[nodiscard]] virtual bool is_sequential() const noexcept { return false; }

    /// How many threads can usefully read consecutive ranges at once. If it is 1, they must take turns.
    [[nodiscard]] virtual std::size_t most_readers() const noexcept { return is_sequential() ? 1 : ~std::size_t{0}; }

    /// How many bytes a pass should ask for at a time.
    [[nodiscard]] virtual std::size_t best_read_size() const noexcept { return ~std::size_t{0}; }

    /// About how much memory it keeps once it has been read, besides its readers' buffers.
    [[nodiscard]] virtual std::uint64_t held_bytes() const noexcept { return 0; }

    /// Throws if what was read so far cannot be trusted, because its file has changed. Call it before any verdict.
    virtual void confirm() const {}

    /// Itself, if it decodes blocks of codes and scales.
    [[nodiscard]] virtual const quantised_source* quantised() const noexcept { return nullptr; }

    /// Itself, if it comes from a fingerprint.
    [[nodiscard]] virtual const fingerprint_source* fingerprint() const noexcept { return nullptr; }
};

using shared_source = std::shared_ptr<const element_source>;

struct tensor_data {
    dtype type;
    shared_source source;
    dtype stored = type;  ///< What the source gives: float64 for a user's type that converts itself.
    /// Of a dense matrix, the elements as they lie in memory. That is the order in which it meets a flat range.
    shared_source in_storage_order{};

    [[nodiscard]] std::size_t element_size() const noexcept { return facts(stored).size; }
};

}  // namespace assay::inline ASSAY_ABI::detail
