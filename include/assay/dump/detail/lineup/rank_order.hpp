/// Finds the pieces of a split that are right, but on the wrong ranks.
#pragma once

#include <assay/dump/detail/lineup/rank_blame.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct rank_order {
    std::size_t axis = 0;
    std::vector<std::size_t> holders{};  ///< For each range of the whole, the piece that has it.
};

/// A guess from samples, for pieces of one shape that are split along one axis.
inline std::optional<rank_order> other_rank_order(const std::vector<tensor>& pieces, const tensor& reference) {
    extents shape = pieces[0].shape();
    const extents& whole = reference.shape();
    if (shape.size() != whole.size() || shape == whole || !are_alike(pieces, {})) return std::nullopt;
    rank_order found{
        static_cast<std::size_t>(std::mismatch(shape.begin(), shape.end(), whole.begin()).first - shape.begin())};
    const std::int64_t length = shape[found.axis];
    shape[found.axis] *= std::ssize(pieces);
    if (shape != whole) return std::nullopt;
    constexpr std::size_t few = 64;
    std::vector<value_sample> samples;
    samples.reserve(pieces.size());
    for (const tensor& each : pieces) samples.push_back(sample_of(each, few));
    for (std::int64_t start = 0; start < whole[found.axis]; start += length) {
        const value_sample wanted = sample_of(sliced({&reference, 1}, found.axis, {{0, start, length}}), few);
        const auto distance = [&](const value_sample& each) {
            return each.empty() ? 1 : sample_distance(each, wanted);
        };
        const auto nearest = std::min_element(samples.begin(), samples.end(),
                                              [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
        if (distance(*nearest) > arrangement::furthest_fit) return std::nullopt;
        nearest->clear();
        found.holders.push_back(static_cast<std::size_t>(nearest - samples.begin()));
    }
    return std::is_sorted(found.holders.begin(), found.holders.end()) ? std::nullopt : std::optional(found);
}

/// Nothing unless all the values bear the guess out.
inline std::optional<diagnosis> rank_order_fault(const std::vector<tensor>& pieces,
                                                 const std::vector<std::int64_t>& ranks, const rank_order& order,
                                                 const tensor& reference, double noise) {
    std::vector<axis_slice> slices;
    std::vector<std::string> all;
    std::vector<std::string> moved;
    for (const std::size_t holder : order.holders) {
        if (holder != slices.size()) moved.push_back(std::to_string(ranks[slices.size()]));
        all.push_back(std::to_string(ranks[holder]));
        slices.push_back({holder, 0, pieces[holder].shape()[order.axis]});
    }
    rank_error whole;
    for_each_block_of(std::array{sliced(pieces, order.axis, slices), reference},
                      [&](std::uint64_t, const auto& blocks) {
                          for (std::size_t at = 0; at < blocks[0].size(); ++at) whole.add(blocks[0][at], blocks[1][at]);
                      });
    if (whole.exceeds(noise)) return std::nullopt;
    return diagnosis{"rank_order", moved.size() == 2
                                       ? concat({"ranks ", moved[0], " and ", moved[1], " hold each other's piece"})
                                       : "the pieces fit in the order of ranks " + join(all, ", ")};
}

}  // namespace assay::inline ASSAY_ABI::detail
