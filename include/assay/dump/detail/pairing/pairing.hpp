/// Pairs the tensors of one rank and step by name, and equal names by occurrence, in linear time. Needs range-v3.
#pragma once

#include <assay/dump/layout.hpp>

#include <range/v3/view/chunk_by.hpp>
#include <range/v3/view/zip.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline bool has_values(const dump_entry& entry) noexcept { return !entry.file.empty() || entry.read; }

inline bool on_other_sites(const dump_entry& a, const dump_entry& b) noexcept {
    return a.site != b.site && !a.site.empty() && !b.site.empty();
}

/// One side may be null.
struct entry_pair {
    const dump_entry* actual = nullptr;
    const dump_entry* expected = nullptr;
    std::size_t occurrence = 0;  ///< Among equal names, from 0.
    bool sites_differ = false;
    bool names_differ = false;

    [[nodiscard]] bool is_whole() const noexcept { return actual != nullptr && expected != nullptr; }
    [[nodiscard]] const dump_entry& either() const noexcept { return expected != nullptr ? *expected : *actual; }
};

struct keyed_entry {
    std::uint32_t key = 0;  ///< The same for all entries that may pair with each other.
    bool is_expected = false;
    const dump_entry* entry = nullptr;
};

/// One side's entries, and what each pairs by: its name, unless there are `keys`.
struct pairing_side {
    std::span<const dump_entry> entries{};
    std::vector<std::string> keys{};

    [[nodiscard]] std::string_view key(std::size_t i) const noexcept {
        return keys.empty() ? entries[i].name : keys[i];
    }
};

/// For each of `count` texts, the place of the first that equals it. One flat table, since a node for each of a
/// million names costs more than comparing their statistics; and hashes first, so that its cache misses overlap.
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

/// Numbers each pair among those before it that have the same text.
template <class TextAt>
void count_occurrences(std::vector<entry_pair>& pairs, TextAt text_at) {
    const std::vector<std::uint32_t> firsts = first_namesakes(pairs.size(), text_at);
    std::vector<std::uint32_t> seen(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i].occurrence = seen[firsts[i]]++;
}

/// Most runs dump the same tensors in the same order, and need no sorting. Nothing if these two do not.
inline std::optional<std::vector<entry_pair>> pair_in_step(const pairing_side& actual, const pairing_side& expected) {
    if (actual.entries.size() != expected.entries.size()) return std::nullopt;
    std::vector<entry_pair> pairs;
    pairs.reserve(expected.entries.size());
    for (std::size_t i = 0; i < expected.entries.size(); ++i) {
        if (actual.key(i) != expected.key(i)) return std::nullopt;
        const dump_entry& a = actual.entries[i];
        const dump_entry& e = expected.entries[i];
        pairs.push_back({&a, &e, 0, on_other_sites(a, e), !actual.keys.empty() && a.name != e.name});
    }
    count_occurrences(pairs, [&](std::size_t i) { return expected.key(i); });
    const auto may_have_raced = [](const entry_pair& pair) { return pair.occurrence != 0 && pair.sites_differ; };
    if (std::any_of(pairs.begin(), pairs.end(), may_have_raced)) return std::nullopt;
    return pairs;
}

/// A counting sort: entries of one key come together, ACTUAL's first, each side's in run order.
inline std::vector<keyed_entry> grouped_by_key(const pairing_side& actual, const pairing_side& expected) {
    const std::size_t in_actual = actual.entries.size();
    const std::vector<std::uint32_t> keys = first_namesakes(in_actual + expected.entries.size(), [&](std::size_t i) {
        return i < in_actual ? actual.key(i) : expected.key(i - in_actual);
    });
    std::vector<std::uint32_t> starts(keys.size() + 1);
    for (const std::uint32_t key : keys) ++starts[key + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<keyed_entry> grouped(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const bool is_expected = i >= in_actual;
        grouped[starts[keys[i]]++] = {keys[i], is_expected,
                                      is_expected ? &expected.entries[i - in_actual] : &actual.entries[i]};
    }
    return grouped;
}

/// If both sides have the same sites, orders each by site, so that streams that raced do not cross their pairs.
inline void align_sites(std::span<keyed_entry> actual, std::span<keyed_entry> expected) {
    if (actual.size() != expected.size() || actual.size() < 2) return;
    const auto by_site = [](const keyed_entry& a, const keyed_entry& b) { return a.entry->site < b.entry->site; };
    const auto by_time = [](const keyed_entry& a, const keyed_entry& b) { return a.entry < b.entry; };
    for (const auto side : {actual, expected}) std::stable_sort(side.begin(), side.end(), by_site);
    const auto same_site = [](const keyed_entry& a, const keyed_entry& b) { return a.entry->site == b.entry->site; };
    if (std::equal(actual.begin(), actual.end(), expected.begin(), same_site)) return;
    for (const auto side : {actual, expected}) std::sort(side.begin(), side.end(), by_time);
}

/// In EXPECTED's run order, with those only in ACTUAL last. The pairs point to the sides' entries.
inline std::vector<entry_pair> pair_entries(const pairing_side& actual, const pairing_side& expected) {
    if (auto in_step = pair_in_step(actual, expected)) return std::move(*in_step);
    std::vector<keyed_entry> keyed = grouped_by_key(actual, expected);
    std::vector<entry_pair> pairs(keyed.size());
    const auto place_of = [&](const keyed_entry& each) -> entry_pair& {
        const auto place = static_cast<std::size_t>(each.entry - (each.is_expected ? expected : actual).entries.data());
        return pairs[each.is_expected ? place : expected.entries.size() + place];
    };
    const auto same_key = [](const keyed_entry& a, const keyed_entry& b) { return a.key == b.key; };
    for (const auto namesakes : ranges::views::chunk_by(keyed, same_key)) {
        const auto middle =
            std::find_if(namesakes.begin(), namesakes.end(), [](const keyed_entry& key) { return key.is_expected; });
        const std::span<keyed_entry> in_actual(namesakes.begin(), middle);
        const std::span<keyed_entry> in_expected(middle, namesakes.end());
        for (std::size_t i = 0; i < in_actual.size(); ++i) place_of(in_actual[i]) = {in_actual[i].entry, nullptr, i};
        for (std::size_t i = 0; i < in_expected.size(); ++i)
            place_of(in_expected[i]) = {nullptr, in_expected[i].entry, i};
        align_sites(in_actual, in_expected);
        for (const auto [a, e] : ranges::views::zip(in_actual, in_expected)) {
            place_of(e).actual = std::exchange(place_of(a), {}).actual;
            place_of(e).sites_differ = on_other_sites(*a.entry, *e.entry);
            place_of(e).names_differ = !actual.keys.empty() && a.entry->name != e.entry->name;
        }
    }
    std::erase_if(pairs, [](const entry_pair& pair) { return pair.actual == nullptr && pair.expected == nullptr; });
    return pairs;
}

}  // namespace assay::inline ASSAY_ABI::detail
