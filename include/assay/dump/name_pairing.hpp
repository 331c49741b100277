/// Pairs the tensors of one rank and step as a name_matching asks: renamed, selected, without op numbers.
#pragma once

#include <assay/core/strings.hpp>
#include <assay/dump/options.hpp>
#include <assay/dump/pairing.hpp>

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

inline pairing_side keyed_side(const std::vector<dump_entry>& entries, const name_matching& names, bool renamed) {
    pairing_side side{entries};
    if (!renamed && !names.ignore_op_numbers) return side;
    side.keys.reserve(entries.size());
    for (const dump_entry& entry : entries) {
        std::string key = renamed ? names.rename(entry) : entry.name;
        side.keys.push_back(names.ignore_op_numbers ? without_op_numbers(key) : std::move(key));
    }
    return side;
}

/// A row's occurrence tells it from rows of the same name, whatever it was paired by.
inline void recount_occurrences(std::vector<entry_pair>& pairs) {
    text_numbering numbering(pairs.size());
    std::vector<std::size_t> seen(pairs.size());
    for (entry_pair& pair : pairs) pair.occurrence = seen[numbering.number_of(pair.either().name)]++;
}

inline std::vector<entry_pair> pair_by_name(const std::vector<dump_entry>& actual,
                                            const std::vector<dump_entry>& expected, const name_matching& names) {
    const pairing_side in_actual = keyed_side(actual, names, static_cast<bool>(names.rename));
    std::vector<entry_pair> pairs = pair_entries(in_actual, keyed_side(expected, names, false));
    if (!in_actual.keys.empty()) recount_occurrences(pairs);
    return pairs;
}

/// As EXPECTED has it, or would.
inline std::string name_in_expected(const entry_pair& pair, const name_matching& names) {
    return pair.expected == nullptr && names.rename ? names.rename(*pair.actual) : pair.either().name;
}

/// Returns how many it dropped. Selecting pairs, not tensors, cannot part a tensor from its partner.
inline std::size_t drop_unselected(std::vector<entry_pair>& pairs, const name_matching& names) {
    if (!names.select) return 0;
    return std::erase_if(pairs, [&](const entry_pair& pair) { return !names.select(name_in_expected(pair, names)); });
}

}  // namespace assay::inline ASSAY_ABI::detail
