/// Pairs the tensors of one rank and step by name, and equal names by occurrence. Needs range-v3.
#pragma once

#include <assay/dump/layout.hpp>

#include <range/v3/view/chunk_by.hpp>
#include <range/v3/view/zip.hpp>

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// One side may be null.
struct entry_pair {
    const dump_entry* actual = nullptr;
    const dump_entry* expected = nullptr;
    std::size_t occurrence = 0;  ///< Among equal names, from 0.
    bool sites_differ = false;

    [[nodiscard]] bool is_whole() const noexcept { return actual != nullptr && expected != nullptr; }
    [[nodiscard]] const dump_entry& either() const noexcept { return expected != nullptr ? *expected : *actual; }
};

struct keyed_entry {
    std::size_t hash;  // Sorting on it first is much quicker than on long names with a common start.
    bool is_expected;
    const dump_entry* entry;
};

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

/// In EXPECTED's run order, with those only in ACTUAL last. The pairs point into the arguments.
inline std::vector<entry_pair> pair_entries(const std::vector<dump_entry>& actual,
                                            const std::vector<dump_entry>& expected) {
    std::vector<keyed_entry> keyed;
    keyed.reserve(actual.size() + expected.size());
    for (const dump_entry& each : actual) keyed.push_back({std::hash<std::string>()(each.name), false, &each});
    for (const dump_entry& each : expected) keyed.push_back({std::hash<std::string>()(each.name), true, &each});
    std::sort(keyed.begin(), keyed.end(), [](const keyed_entry& a, const keyed_entry& b) {
        if (a.hash != b.hash) return a.hash < b.hash;
        return std::tie(a.entry->name, a.is_expected, a.entry) < std::tie(b.entry->name, b.is_expected, b.entry);
    });

    std::vector<entry_pair> pairs(expected.size() + actual.size());
    const auto place_of = [&](const keyed_entry& key) -> entry_pair& {
        return key.is_expected ? pairs[static_cast<std::size_t>(key.entry - expected.data())]
                               : pairs[expected.size() + static_cast<std::size_t>(key.entry - actual.data())];
    };
    const auto same_name = [](const keyed_entry& a, const keyed_entry& b) {
        return a.hash == b.hash && a.entry->name == b.entry->name;
    };
    for (const auto namesakes : ranges::views::chunk_by(keyed, same_name)) {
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
        }
    }
    std::erase_if(pairs, [](const entry_pair& pair) { return pair.actual == nullptr && pair.expected == nullptr; });
    return pairs;
}

}  // namespace assay::inline ASSAY_ABI::detail
