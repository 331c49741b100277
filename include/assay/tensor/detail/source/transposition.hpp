/// Copies elements from one order in memory to another.
#pragma once

#include <assay/core/version.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Calls `action(size)`, with the usual sizes of an element as constants.
template <class Action>
void with_known_size(std::size_t size, Action action) noexcept {
    switch (size) {
        case 1: return action(std::integral_constant<std::size_t, 1>());
        case 2: return action(std::integral_constant<std::size_t, 2>());
        case 4: return action(std::integral_constant<std::size_t, 4>());
        case 8: return action(std::integral_constant<std::size_t, 8>());
        default: return action(size);
    }
}

/// Copies `count` elements of `size` bytes; the steps are in elements.
inline void copy_strided(const std::byte* from, std::int64_t from_step, std::byte* to, std::int64_t to_step,
                         std::int64_t count, std::size_t size) noexcept {
    if (from_step == 1 && to_step == 1) {
        std::memcpy(to, from, static_cast<std::size_t>(count) * size);
        return;
    }
    with_known_size(size, [&](auto known_size) {
        const auto bytes = static_cast<std::int64_t>(known_size);
        for (std::int64_t i = 0; i < count; ++i)
            std::memcpy(to + i * to_step * bytes, from + i * from_step * bytes, known_size);
    });
}

// nvcc does not expand a pack in the arguments of a shuffle.
#if (defined(__clang__) || __GNUC__ >= 12) && !defined(__NVCC__)
#define ASSAY_DETAIL_SHUFFLES 1

/// Transposes a square whose side is 16 bytes. Each round interleaves the first half of its lines with the second.
template <class Word, std::size_t... Lane>
[[gnu::always_inline]] inline void transpose_square(const std::byte* from, std::int64_t from_line, std::byte* to,
                                                    std::int64_t to_line, std::index_sequence<Lane...>) noexcept {
    using line [[gnu::vector_size(16)]] = Word;
    struct square {
        line lines[sizeof...(Lane)];  // NOLINT(*-avoid-c-arrays): a template's argument loses the vector's size.
    };
    constexpr std::size_t side = sizeof...(Lane);
    square held;
    (std::memcpy(&held.lines[Lane], from + std::int64_t{Lane} * from_line, 16), ...);
#pragma GCC unroll 4
    for (std::size_t round = 1; round < side; round *= 2) {
        const square before = held;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < side / 2; ++i) {
            const line first = before.lines[i];
            const line second = before.lines[i + side / 2];
            held.lines[2 * i] = __builtin_shufflevector(first, second, (Lane / 2 + Lane % 2 * side)...);
            held.lines[2 * i + 1] = __builtin_shufflevector(first, second, ((side + Lane) / 2 + Lane % 2 * side)...);
        }
    }
    (std::memcpy(to + std::int64_t{Lane} * to_line, &held.lines[Lane], 16), ...);
}

/// As copy_transposed(), for sides that are multiples of 16 bytes. A few columns at a time stay in the cache.
template <class Word>
void transpose_squares(const std::byte* from, std::int64_t from_step, std::byte* to, std::int64_t to_step,
                       std::int64_t rows, std::int64_t columns) noexcept {
    constexpr std::int64_t size = sizeof(Word);
    constexpr std::int64_t side = 16 / size;
    constexpr std::int64_t band = 256 / size;
    constexpr std::int64_t rows_ahead = 16;
    for (std::int64_t first = 0; first < columns; first += band) {
        for (std::int64_t row = 0; row < rows; row += side) {
            for (std::int64_t column = first; column < columns && column < first + band; column += side) {
                if (column % (4 * side) == 0 && row + rows_ahead < rows) {
                    for (std::int64_t i = 0; i < side; ++i)
                        __builtin_prefetch(to + ((row + rows_ahead + i) * to_step + column) * size, 1, 2);
                }
                transpose_square<Word>(from + (column * from_step + row) * size, from_step * size,
                                       to + (row * to_step + column) * size, to_step * size,
                                       std::make_index_sequence<side>());
            }
        }
    }
}
#endif

/// Copies a matrix whose columns start `from_step` elements apart to one whose rows start `to_step` apart.
inline void copy_transposed(const std::byte* from, std::int64_t from_step, std::byte* to, std::int64_t to_step,
                            std::int64_t rows, std::int64_t columns, std::size_t size) noexcept {
    const auto bytes = static_cast<std::int64_t>(size);
    std::int64_t rows_done = 0;
    std::int64_t columns_done = 0;
#if defined(ASSAY_DETAIL_SHUFFLES)
    if (size == 2 || size == 4 || size == 8) {
        rows_done = rows - rows % (16 / bytes);
        columns_done = columns - columns % (16 / bytes);
        const auto squares = size == 2   ? transpose_squares<std::uint16_t>
                             : size == 4 ? transpose_squares<std::uint32_t>
                                         : transpose_squares<std::uint64_t>;
        squares(from, from_step, to, to_step, rows_done, columns_done);
    }
#endif
    for (std::int64_t column = columns_done; column < columns && rows_done != 0; ++column)
        copy_strided(from + column * from_step * bytes, 1, to + column * bytes, to_step, rows_done, size);
    for (std::int64_t row = rows_done; row < rows; ++row)
        copy_strided(from + row * bytes, from_step, to + row * to_step * bytes, 1, columns, size);
}

}  // namespace assay::inline ASSAY_ABI::detail
