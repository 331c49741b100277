/// The pairing concept: which tensor of ACTUAL is compared with which of EXPECTED.
///
///     std::vector<assay::entry_match> by_position(std::span<const assay::dump_entry> actual,
///                                                 std::span<const assay::dump_entry> expected) {
///         std::vector<assay::entry_match> matches;
///         for (std::size_t i = 0; i < actual.size() && i < expected.size(); ++i) matches.push_back({i, i});
///         return matches;
///     }
///     options.pairing = by_position;
#pragma once

#include <assay/dump/layout.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Two entries, by their places in their runs.
struct entry_match {
    std::size_t actual = 0;
    std::size_t expected = 0;
};

/// Is given both sides of one rank and step, each in run order. It may match an entry once at most, and those that it
/// leaves out have no partner. Files that assay does not read come last, as `optional` entries.
template <class Policy>
concept pairing_policy = requires(const Policy policy, std::span<const dump_entry> entries) {
    { policy(entries, entries) } -> std::convertible_to<std::vector<entry_match>>;
};

/// Any pairing policy.
using any_pairing = std::function<std::vector<entry_match>(std::span<const dump_entry>, std::span<const dump_entry>)>;

}  // namespace assay::inline ASSAY_ABI
