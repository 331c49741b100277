/// Writes the data file of a capture, in which values that come again are stored once.
#pragma once

#include <assay/tensor/detail/source/file_source.hpp>
#include <assay/tensor/tensor.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Turns this machine's byte order into a capture's, and back.
inline shared_source swapped_unless_little_endian(shared_source source, dtype type) {
    if constexpr (std::endian::native == std::endian::little) return source;
    return std::make_shared<swapped_source>(std::move(source), type);
}

class capture_data {
public:
    capture_data() = default;
    explicit capture_data(file empty) : file_(std::move(empty)), recent_(remembered) {}

    /// Where the values start. A few of them pick an earlier tensor, and all are then compared with it: an address or
    /// a framework's version counter would miss a kernel that writes in place.
    std::uint64_t store(const tensor& values) {
        if (values.size() == 0) return 0;
        const tensor_data& data = data_of(values);
        elements given{swapped_unless_little_endian(data.source, data.stored), values.size(), data.element_size()};
        const std::size_t hash = sample_hash(given);
        stretch& slot = recent_[hash % remembered];
        const bool is_stored = slot.hash == hash && slot.size == given.bytes() && holds(slot.offset, given);
        const std::uint64_t offset = is_stored ? slot.offset : append(given);
        given.source->confirm();
        slot = {hash, offset, given.bytes()};
        return offset;
    }

    void close() { file_.close(); }

private:
    static constexpr std::size_t remembered = 1 << 14;
    static constexpr std::uint64_t alignment = 64;

    struct elements {
        shared_source source;
        std::uint64_t count;
        std::size_t size;
        read_buffer buffer{};

        [[nodiscard]] std::uint64_t bytes() const noexcept { return count * size; }

        /// Up to `most_bytes`, from the element at `first` on.
        std::string_view read(std::uint64_t first, std::uint64_t most_bytes) {
            const auto wanted = static_cast<std::size_t>((std::min)(most_bytes / size, count - first));
            return {reinterpret_cast<const char*>(source->read(first, wanted, buffer)), wanted * size};
        }
    };

    struct stretch {
        std::size_t hash = 0;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    static std::size_t sample_hash(elements& given) {
        constexpr std::uint64_t sample_bytes = 128;
        const std::uint64_t samples = given.source->is_sequential() ? 1 : 5;
        auto hash = static_cast<std::size_t>(given.bytes());
        for (std::uint64_t i = 0; i < samples; ++i)
            hash = hash * 31 + std::hash<std::string_view>()(given.read(given.count * i / samples, sample_bytes));
        return hash;
    }

    bool holds(std::uint64_t offset, elements& given) {
        constexpr std::uint64_t cached_bytes = 1 << 17;
        for (std::uint64_t done = 0; done < given.bytes(); done += cached_bytes) {
            const std::string_view next = given.read(done / given.size, cached_bytes);
            stored_.resize(next.size());
            if (file_.read_at(offset + done, stored_.data(), next.size()) != next.size() || stored_ != next)
                return false;
        }
        return true;
    }

    std::uint64_t append(elements& given) {
        constexpr std::uint64_t step = 1 << 21;
        const std::uint64_t offset = (end_ + alignment - 1) / alignment * alignment;
        for (std::uint64_t done = 0; done < given.bytes(); done += step)
            file_.write_at(offset + done, given.read(done / given.size, step));
        end_ = offset + given.bytes();
        return offset;
    }

    file file_;
    std::uint64_t end_ = 0;
    std::vector<stretch> recent_;
    std::string stored_;
};

}  // namespace assay::inline ASSAY_ABI::detail
