/// Finds the ranks that are at fault in a joined tensor that failed, and faults of an all-reduce.
#pragma once

#include <assay/dump/detail/lineup/arrangement.hpp>
#include <assay/dump/detail/lineup/lineup_note.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Joined in place of a piece, it shows where that piece's elements end up.
struct piece_label {
    using value_type = float;

    extents piece_shape;
    float label;

    [[nodiscard]] const extents& shape() const noexcept { return piece_shape; }
    void read(std::uint64_t, std::span<float> values) const { std::fill(values.begin(), values.end(), label); }
};

struct rank_error {
    double squares = 0;
    double reference_squares = 0;
    double worst = 0;
    bool has_nonfinite = false;

    void add(double actual, double expected) noexcept {
        if (!is_finite(actual) || !is_finite(expected)) {
            has_nonfinite = has_nonfinite || !same_nonfinite(actual, expected);
            return;
        }
        squares += (actual - expected) * (actual - expected);
        reference_squares += expected * expected;
        worst = larger(worst, std::abs(actual - expected));
    }

    [[nodiscard]] bool exceeds(double noise) const noexcept {
        return has_nonfinite || squares > noise * noise * reference_squares;
    }
};

/// The places, among `count` ranks, of those whose elements are wrong. If each is within the noise as a whole, it is
/// those with the worst elements.
inline std::vector<std::size_t> faulty_pieces(const std::vector<tensor>& pieces, std::size_t count,
                                              const arrangement& way, const tensor& reference, double noise) {
    std::vector<tensor> labels;
    labels.reserve(pieces.size());
    for (const tensor& each : pieces)
        labels.emplace_back(piece_label{each.shape(), static_cast<float>(labels.size() % count)});
    labels = way.replicas_from(labels);
    const std::vector<tensor> replicas = way.replicas_from(pieces);
    std::vector<rank_error> errors(count);
    for (std::size_t i = 0; i < replicas.size(); ++i) {
        for_each_block_of(std::array{labels[i], replicas[i], reference}, [&](std::uint64_t, const auto& blocks) {
            for (std::size_t at = 0; at < blocks[0].size(); ++at)
                errors[static_cast<std::size_t>(blocks[0][at])].add(blocks[1][at], blocks[2][at]);
        });
    }
    double worst = 0;
    bool any_exceeds = false;
    for (const rank_error& each : errors) {
        worst = larger(worst, each.worst);
        any_exceeds = any_exceeds || each.exceeds(noise);
    }
    std::vector<std::size_t> faulty;
    for (std::size_t i = 0; i < count; ++i) {
        if (any_exceeds ? errors[i].exceeds(noise) : errors[i].worst > worst / 2) faulty.push_back(i);
    }
    return faulty;
}

/// A sum shows its faulty term only if that is not finite, or is off by a factor.
inline std::vector<std::size_t> faulty_terms(const std::vector<tensor>& pieces, const arrangement& way,
                                             const tensor& reference, double noise) {
    if (way.mesh.size() != 1) return {};
    const tensor sum = way.replicas_from(pieces)[0];
    std::vector<std::size_t> faulty;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const tensor term = way.alignment.actual.applied_to(pieces[i], way.alignment.shape);
        rank_error whole;
        bool is_nonfinite = false;
        double squares = 0;
        double products = 0;
        for_each_block_of(std::array{term, sum, reference}, [&](std::uint64_t, const auto& blocks) {
            for (std::size_t at = 0; at < blocks[0].size(); ++at) {
                whole.add(blocks[1][at], blocks[2][at]);
                is_nonfinite = is_nonfinite || (!is_finite(blocks[0][at]) && is_finite(blocks[2][at]));
                if (!is_finite(blocks[1][at] - blocks[2][at])) continue;
                squares += blocks[0][at] * blocks[0][at];
                products += blocks[0][at] * (blocks[1][at] - blocks[2][at]);
            }
        });
        const bool has_failed = !whole.has_nonfinite && whole.exceeds(noise);
        if (squares != 0) whole.squares -= products * products / squares;
        if (is_nonfinite || (has_failed && !whole.exceeds(noise))) faulty.push_back(i);
    }
    return faulty;
}

/// Whether `actual` is `factor` times the reference, but for a bias: one that is added after an all-reduce is off by
/// another factor than the product is.
inline bool is_multiple_of(const tensor& actual, const tensor& reference, double factor, double noise) {
    constexpr std::int64_t widest = 1 << 20;
    const std::int64_t width = reference.shape().empty() ? 1 : reference.shape().back();
    std::vector<std::array<double, 2>> first_row(width <= widest ? static_cast<std::size_t>(width) : 0);
    rank_error plain;
    rank_error unbiased;
    for_each_block_of(std::array{actual, reference}, [&](std::uint64_t position, const auto& blocks) {
        for (std::size_t at = 0; at < blocks[0].size(); ++at, ++position) {
            const std::array both{blocks[0][at], factor * blocks[1][at]};
            plain.add(both[0], both[1]);
            if (first_row.empty()) continue;
            std::array<double, 2>& first = first_row[static_cast<std::size_t>(position % first_row.size())];
            if (position < first_row.size()) first = both;
            unbiased.add(both[0] - first[0], both[1] - first[1]);
        }
    });
    return !plain.exceeds(noise) || (unbiased.reference_squares != 0 && !unbiased.exceeds(noise));
}

inline std::optional<diagnosis> all_reduce_fault(const std::vector<tensor>& replicas, const tensor& reference,
                                                 double noise) {
    const auto count = static_cast<double>(replicas.size());
    if (replicas.size() < 2 || is_exact(reference.type()) || is_complex(reference.type())) return std::nullopt;
    const auto all_hold = [&](double factor) {
        return std::all_of(replicas.begin(), replicas.end(),
                           [&](const tensor& each) { return is_multiple_of(each, reference, factor, noise); });
    };
    if (all_hold(count)) {
        return diagnosis{"all_reduce", concat({"each rank has ", count_text(replicas.size()),
                                               " times the reference, as after a doubled all-reduce"})};
    }
    if (all_hold(1 / count)) {
        return diagnosis{"all_reduce", concat({"each rank has 1/", count_text(replicas.size()),
                                               " of the reference, as after an all-reduce that averages"})};
    }
    if (!is_multiple_of(summed(replicas), reference, 1, noise)) return std::nullopt;
    return diagnosis{"all_reduce",
                     "the ranks' values add up to the reference, so an all-reduce is missing; if one follows, capture "
                     "its result too, or record the placement partial(sum)"};
}

inline lineup_finding blame_ranks(const std::vector<tensor>& pieces, const std::vector<std::int64_t>& ranks,
                                  const arrangement& way, const tensor& reference, double noise) {
    const bool is_sum = has_partial_sums(way.mesh);
    lineup_finding found;
    for (const std::size_t place : is_sum ? faulty_terms(pieces, way, reference, noise)
                                          : faulty_pieces(pieces, ranks.size(), way, reference, noise))
        found.faulty_ranks.push_back(ranks[place]);
    if (found.faulty_ranks.size() == ranks.size())
        found.diagnosis = all_reduce_fault(way.replicas_from(pieces), reference, noise);
    if (!found.faulty_ranks.empty())
        found.advice = "wrong on " + numbers_text("rank", {found.faulty_ranks.begin(), found.faulty_ranks.end()});
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail
