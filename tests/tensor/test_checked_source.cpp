#include <assay/tensor/detail/source/checked_source.hpp>
#include <assay/tensor/detail/source/memory_source.hpp>

#include <support/support.hpp>
#include <zlib.h>

TEST_CASE("a CRC is checked however scattered the reads are") {
    using namespace assay::detail;
    constexpr std::size_t size = 140'000;
    std::vector<unsigned char> bytes(size, 7);
    const auto crc = static_cast<std::uint32_t>(::crc32(0, bytes.data(), size));
    const auto read_even_then_odd = [&] {
        const checked_source source(std::make_shared<memory_source>(bytes.data(), 1), size, crc, "a.npz", "x");
        read_buffer buffer;
        for (std::size_t i = 0; i < size; ++i) source.read(2 * i % size + 2 * i / size, 1, buffer);
    };
    CHECK_NOTHROW(read_even_then_odd());
    bytes[size - 3] ^= 1U;
    CHECK_CONTAINS(support::error_of(read_even_then_odd), "CRC error");
}
