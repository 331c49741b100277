/// The CRC-32 of zip archives, for members that are read in place and in any order.
///
/// With ASSAY_WITH_ISAL, which assay::zip defines where that library is installed, it is worked out far faster.
#pragma once

#include <assay/core/version.hpp>

#if defined(ASSAY_WITH_ISAL)
#include <isa-l/crc.h>
#endif

#include <array>
#include <cstddef>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

/// A CRC is a polynomial over GF(2), with x⁰ in the top bit. This multiplies one by x.
constexpr std::uint32_t crc_times_x(std::uint32_t crc) noexcept { return crc >> 1U ^ ((crc & 1U) * 0xEDB8'8320U); }

inline std::uint32_t crc32_of(const std::byte* bytes, std::size_t size) noexcept {
#if defined(ASSAY_WITH_ISAL)
    return ::crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes), size);
#else
    // Table k says what a byte adds when k more follow it, so sixteen bytes are looked up independently.
    static const auto tables = [] {
        std::array<std::array<std::uint32_t, 256>, 16> made{};
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            std::uint32_t crc = byte;
            for (auto& table : made) {
                for (int bit = 0; bit < 8; ++bit) crc = crc_times_x(crc);
                table[byte] = crc;
            }
        }
        return made;
    }();
    std::uint32_t crc = ~0U;
    const auto* at = reinterpret_cast<const unsigned char*>(bytes);
    for (; size >= 16; size -= 16, at += 16) {
        const auto four = [&](std::size_t i, std::uint32_t carried) {
            return tables[15 - i][(at[i] ^ carried) & 0xFFU] ^ tables[14 - i][(at[i + 1] ^ carried >> 8U) & 0xFFU] ^
                   tables[13 - i][(at[i + 2] ^ carried >> 16U) & 0xFFU] ^ tables[12 - i][at[i + 3] ^ carried >> 24U];
        };
        crc = four(12, 0) ^ four(8, 0) ^ four(4, 0) ^ four(0, crc);
    }
    for (; size > 0; --size, ++at) crc = crc >> 8U ^ tables[0][(crc ^ *at) & 0xFFU];
    return ~crc;
#endif
}

/// The CRC of two runs of bytes, one after the other.
constexpr std::uint32_t joined_crc32(std::uint32_t first, std::uint32_t second, std::uint64_t second_size) noexcept {
    const auto product = [](std::uint32_t a, std::uint32_t b) {
        std::uint32_t sum = 0;
        for (; a != 0; a <<= 1U, b = crc_times_x(b)) sum ^= (a >> 31U) * b;
        return sum;
    };
    for (std::uint32_t power = 1U << 23U; second_size != 0; second_size >>= 1U, power = product(power, power)) {
        if ((second_size & 1U) != 0) first = product(power, first);
    }
    return first ^ second;
}

}  // namespace assay::inline ASSAY_ABI::detail
