/// Pairs the tensors of one rank and step by name, and equal names by occurrence, in linear time. Needs range-v3.
#pragma once

#include <assay/dump/layout.hpp>

#include <range/v3/view/chunk_by.hpp>
#include <range/v3/view/zip.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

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

/// Numbers texts as they first appear. One flat table, since a node for each of a million names costs more than
/// comparing their statistics.
class text_numbering {
public:
    explicit text_numbering(std::size_t most) : slots_(std::bit_ceil(most + most / 2 + 1), vacant) {}

    std::uint32_t number_of(std::string_view text) {
        const std::size_t hash = std::hash<std::string_view>()(text);
        for (std::size_t at = hash;; ++at) {
            std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
            if (slot == vacant) {
                slot = static_cast<std::uint32_t>(texts_.size());
                texts_.emplace_back(hash, text);
            }
            if (texts_[slot] == std::pair(hash, text)) return slot;
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return texts_.size(); }

private:
    static constexpr std::uint32_t vacant = ~std::uint32_t{0};

    std::vector<std::uint32_t> slots_;
    std::vector<std::pair<std::size_t, std::string_view>> texts_;
};

/// A counting sort: entries of one key come together, ACTUAL's first, each side's in run order.
inline std::vector<keyed_entry> grouped_by_key(const pairing_side& actual, const pairing_side& expected) {
    const std::size_t in_actual = actual.entries.size();
    std::vector<std::uint32_t> keys(in_actual + expected.entries.size());
    text_numbering numbering(keys.size());
    for (std::size_t i = 0; i < in_actual; ++i) keys[i] = numbering.number_of(actual.key(i));
    for (std::size_t i = 0; i < expected.entries.size(); ++i) {
        const bool in_step = i < in_actual && actual.key(i) == expected.key(i);  // As most runs are.
        keys[in_actual + i] = in_step ? keys[i] : numbering.number_of(expected.key(i));
    }
    std::vector<std::size_t> starts(numbering.size() + 1);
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
            place_of(e).sites_differ = a.entry->site != e.entry->site;
            place_of(e).names_differ = !actual.keys.empty() && a.entry->name != e.entry->name;
        }
    }
    std::erase_if(pairs, [](const entry_pair& pair) { return pair.actual == nullptr && pair.expected == nullptr; });
    return pairs;
}

}  // namespace assay::inline ASSAY_ABI::detail
