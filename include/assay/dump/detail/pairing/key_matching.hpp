/// Matches entries that have equal keys, and several of one key by their order.
#pragma once

#include <assay/dump/detail/pairing/namesakes.hpp>
#include <assay/dump/pairing.hpp>

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline bool on_other_sites(std::string_view a, std::string_view b) noexcept {
    return a != b && !a.empty() && !b.empty();
}
inline bool on_other_sites(const dump_entry& a, const dump_entry& b) noexcept { return on_other_sites(a.site, b.site); }

/// One side's entries, and what each pairs by: its name, unless there are `keys`.
template <class Entry = dump_entry>
struct pairing_side {
    std::span<const Entry> entries{};
    std::vector<std::string> keys{};

    [[nodiscard]] std::string_view key(std::size_t i) const noexcept {
        return keys.empty() ? std::string_view(entries[i].name) : keys[i];
    }
};

/// Most runs dump the same tensors in the same order, and need no search.
template <class Entry>
bool are_in_step(const pairing_side<Entry>& actual, const pairing_side<Entry>& expected) noexcept {
    if (actual.entries.size() != expected.entries.size()) return false;
    for (std::size_t i = 0; i < actual.entries.size(); ++i) {
        if (actual.key(i) != expected.key(i) || on_other_sites(actual.entries[i].site, expected.entries[i].site))
            return false;
    }
    return true;
}

/// The places 0 to `firsts.size()`, with those of one key together and in their order. It is a counting sort.
inline std::vector<std::uint32_t> grouped_by_key(const std::vector<std::uint32_t>& firsts) {
    std::vector<std::uint32_t> starts(firsts.size() + 1);
    for (const std::uint32_t key : firsts) ++starts[key + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> grouped(firsts.size());
    for (std::uint32_t place = 0; place < firsts.size(); ++place) grouped[starts[firsts[place]]++] = place;
    return grouped;
}

/// If both sides have the same sites, orders each by site, so that streams that raced do not cross their pairs.
template <class SiteAt>
void align_sites(std::span<std::uint32_t> actual, std::span<std::uint32_t> expected, SiteAt site_at) {
    if (actual.size() != expected.size() || actual.size() < 2) return;
    const auto by_site = [&](std::uint32_t a, std::uint32_t b) { return site_at(a) < site_at(b); };
    const auto same_site = [&](std::uint32_t a, std::uint32_t b) { return site_at(a) == site_at(b); };
    for (const auto side : {actual, expected}) std::stable_sort(side.begin(), side.end(), by_site);
    if (std::equal(actual.begin(), actual.end(), expected.begin(), same_site)) return;
    for (const auto side : {actual, expected}) std::sort(side.begin(), side.end());
}

template <class Entry>
std::vector<entry_match> match_keys(const pairing_side<Entry>& actual, const pairing_side<Entry>& expected) {
    const std::size_t split = actual.entries.size();  // Places from here on are EXPECTED's.
    std::vector<entry_match> matches;
    if (are_in_step(actual, expected)) {
        matches.reserve(split);
        for (std::size_t i = 0; i < split; ++i) matches.push_back({i, i});
        return matches;
    }
    const auto key_at = [&](std::size_t i) { return i < split ? actual.key(i) : expected.key(i - split); };
    const auto site_at = [&](std::size_t i) -> std::string_view {
        return (i < split ? actual.entries[i] : expected.entries[i - split]).site;
    };
    const std::vector<std::uint32_t> firsts = first_namesakes(split + expected.entries.size(), key_at);
    std::vector<std::uint32_t> places = grouped_by_key(firsts);
    for (auto group = places.begin(); group != places.end();) {
        const auto end =
            std::find_if(group, places.end(), [&](std::uint32_t place) { return firsts[place] != firsts[*group]; });
        const auto middle = std::lower_bound(group, end, split);
        align_sites({group, middle}, {middle, end}, site_at);
        for (auto a = group, e = middle; a != middle && e != end; ++a, ++e) matches.push_back({*a, *e - split});
        group = end;
    }
    return matches;
}

}  // namespace assay::inline ASSAY_ABI::detail
