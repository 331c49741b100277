/// Finds equal names among millions, in linear time.
#pragma once

#include <assay/core/version.hpp>

#include <bit>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// For each of `count` texts, the place of the first that equals it.
///
/// It is one flat hash table, because allocating a node for each name would cost more than comparing statistics does.
/// All hashes are computed first, so that the table's cache misses overlap.
template <class TextAt>
std::vector<std::uint32_t> first_namesakes(std::size_t count, TextAt text_at) {
    constexpr std::uint32_t vacant = ~std::uint32_t{0};
    std::vector<std::uint32_t> hashes(count);
    for (std::size_t i = 0; i < count; ++i)
        hashes[i] = static_cast<std::uint32_t>(std::hash<std::string_view>()(text_at(i)));
    std::vector<std::uint32_t> slots(std::bit_ceil(2 * count + 1), vacant);
    std::vector<std::uint32_t> firsts(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto is_other = [&](std::uint32_t held) {
            return held != vacant && (hashes[held] != hashes[i] || text_at(held) != text_at(i));
        };
        std::size_t at = hashes[i] & (slots.size() - 1);
        while (is_other(slots[at])) at = (at + 1) & (slots.size() - 1);
        if (slots[at] == vacant) slots[at] = i;
        firsts[i] = slots[at];
    }
    return firsts;
}

}  // namespace assay::inline ASSAY_ABI::detail
