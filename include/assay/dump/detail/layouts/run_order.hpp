/// The run order of tensors whose dump records none.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/dump/layout.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Whether names say their place in the run, as "012.attention" or "op12_add" do. "layers.3.mlp" and "layers.3.norm"
/// do not: they share their number.
inline bool are_numbered(const std::vector<std::string_view>& sorted_names) {
    if (sorted_names.size() < 2) return true;
    std::string_view start = sorted_names.front();
    const auto starts_with_number = [&](std::string_view name) {
        return name.starts_with(start) && name.size() > start.size() && is_digit(name[start.size()]);
    };
    const auto same_number = [&](std::string_view a, std::string_view b) {
        // An op's inputs and outputs may share its number.
        const bool is_one_op = op_port_of(a) && op_port_of(b) && op_port_of(a)->op == op_port_of(b)->op;
        return !is_one_op && a.substr(0, skip_digits(a, start.size())) == b.substr(0, skip_digits(b, start.size()));
    };

    for (const std::string_view name : sorted_names) {
        start = start.substr(
            0, static_cast<std::size_t>(std::mismatch(start.begin(), start.end(), name.begin(), name.end()).first -
                                        start.begin()));
    }
    while (!start.empty() && is_digit(start.back())) start.remove_suffix(1);
    return std::all_of(sorted_names.begin(), sorted_names.end(), starts_with_number) &&
           std::adjacent_find(sorted_names.begin(), sorted_names.end(), same_number) == sorted_names.end();
}

/// Numbers in the names come first. Without them the listing stays as it is, if its order is known, and else goes by
/// name, as a guess.
inline dump_listing in_run_order(dump_listing listing, bool order_is_known) {
    const auto by_name = [](const dump_entry& a, const dump_entry& b) { return natural_less(a.name, b.name); };
    std::vector<std::string_view> names;
    names.reserve(listing.entries.size());
    for (const dump_entry& entry : listing.entries) names.emplace_back(entry.name);
    const bool is_sorted = std::is_sorted(names.begin(), names.end(), natural_less);
    if (!is_sorted) std::sort(names.begin(), names.end(), natural_less);
    const bool numbered = are_numbered(names);
    if (!is_sorted && (numbered || !order_is_known))
        std::stable_sort(listing.entries.begin(), listing.entries.end(), by_name);
    listing.order_is_guess = !numbered && !order_is_known;
    return listing;
}

}  // namespace assay::inline ASSAY_ABI::detail
