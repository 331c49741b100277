/// Pairs the tensors of one rank and step as a name_matching asks: renamed, selected, without op numbers.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/dump/detail/pairing/entry_pair.hpp>
#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/dump/dump_options.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// "Default_conv1_Conv2D-op12.output.0" becomes "Default_conv1_Conv2D.output.0".
inline std::string without_op_numbers(std::string_view name) {
    constexpr std::string_view marker = "-op";
    std::string kept;
    for (std::size_t at = 0; (at = name.find(marker)) != std::string_view::npos;) {
        std::size_t end = at + marker.size();
        while (end < name.size() && is_digit(name[end])) ++end;
        const bool numbered = end > at + marker.size() && (end == name.size() || !is_letter(name[end]));
        kept += name.substr(0, numbered ? at : end);
        name.remove_prefix(end);
    }
    return kept.append(name);
}

template <class Entry>
pairing_side<Entry> keyed_side(std::span<const Entry> entries, const name_matching& names, bool renamed) {
    pairing_side<Entry> side{entries};
    if (!renamed && !names.ignore_op_numbers) return side;
    side.keys.reserve(entries.size());
    for (const Entry& entry : entries) {
        std::string key = renamed ? names.rename(entry.name) : std::string(entry.name);
        side.keys.push_back(names.ignore_op_numbers ? without_op_numbers(key) : std::move(key));
    }
    return side;
}

/// Whether one side has ops such as "net/conv1", as statistics may, and the other has files, which cannot be so named.
inline bool scopes_meet_file_names(std::span<const dump_entry> actual, std::span<const dump_entry> expected) {
    const auto has_scope = [](const dump_entry& entry) {
        return entry.file.empty() && contains(entry.name, "/") && op_port_of(entry.name);
    };
    const auto has_file = [](const dump_entry& entry) { return !entry.file.empty() && !entry.optional; };
    const auto meet = [&](std::span<const dump_entry> files, std::span<const dump_entry> scopes) {
        return std::any_of(files.begin(), files.end(), has_file) &&
               std::any_of(scopes.begin(), scopes.end(), has_scope);
    };
    return meet(actual, expected) || meet(expected, actual);
}

inline void spell_as_file_names(pairing_side<>& side) {
    for (std::size_t i = side.keys.size(); i < side.entries.size(); ++i) side.keys.push_back(side.entries[i].name);
    for (std::string& key : side.keys) key = spelled_as_file_name(std::move(key));
}

/// The default pairing policy.
inline std::vector<entry_match> match_names(std::span<const dump_entry> actual, std::span<const dump_entry> expected,
                                            const name_matching& names) {
    pairing_side<> in_actual = keyed_side(actual, names, static_cast<bool>(names.rename));
    pairing_side<> in_expected = keyed_side(expected, names, false);
    if (scopes_meet_file_names(actual, expected)) {
        spell_as_file_names(in_actual);
        spell_as_file_names(in_expected);
    }
    return match_keys(in_actual, in_expected);
}

/// As EXPECTED has it, or would.
inline std::string name_in_expected(const entry_pair& pair, const name_matching& names) {
    return pair.expected == nullptr && names.rename ? names.rename(pair.actual->name) : pair.either().name;
}

/// Drops the pairs that lack `side` because a file of that side could not be listed.
inline void drop_explained(std::vector<entry_pair>& pairs, const dump_entry* entry_pair::*side,
                           const std::vector<dump_problem>& problems, const name_matching& names) {
    std::vector<std::string_view> starts;
    for (const dump_problem& problem : problems)
        starts.insert(starts.end(), problem.may_hold.begin(), problem.may_hold.end());
    if (starts.empty()) return;
    // Drop each prefix that begins with another. A name's prefix is then the last one that sorts before it.
    std::sort(starts.begin(), starts.end());
    std::vector<std::string_view> shortest;
    for (const std::string_view start : starts) {
        if (shortest.empty() || !start.starts_with(shortest.back())) shortest.push_back(start);
    }
    std::erase_if(pairs, [&](const entry_pair& pair) {
        if (pair.*side != nullptr) return false;
        const std::string name = name_in_expected(pair, names);
        const auto after = std::upper_bound(shortest.begin(), shortest.end(), std::string_view(name));
        return after != shortest.begin() && name.starts_with(*std::prev(after));
    });
}

}  // namespace assay::inline ASSAY_ABI::detail
