/// Finds the tensors of two runs that hold nearly the same values, from samples and without trying all pairs.
#pragma once

#include <assay/dump/detail/lineup/value_sample.hpp>
#include <assay/dump/detail/pairing/namesakes.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t sketch_length = 128;

struct value_sketch {
    std::uint64_t size = 0;  ///< 0 for an entry without values.
    value_sample sample{};
};

/// A guess, which the whole tensors must bear out.
struct value_match {
    std::size_t actual = 0;
    std::size_t expected = 0;
    bool is_telling = false;  ///< Chance would not give it, so it shows that the runs agree if it passes.
    bool is_evident = false;  ///< They are related beyond doubt, so it shows that the runs differ if it fails.
    bool is_surplus = false;  ///< EXPECTED's tensor shares its partner with an earlier one.
    bool is_copy = false;     ///< These values were seen before, so it says nothing of what was computed since.
};

class value_matcher {
public:
    value_matcher(std::span<const value_sketch> actual, std::span<const value_sketch> expected)
        : actual_(groups_of(actual)), expected_(groups_of(expected)) {}

    std::vector<value_match> matches() && {
        index_.reserve(actual_.size() * (bands + 1));
        for (std::size_t i = 0; i < actual_.size(); ++i) {
            for (std::size_t band = 0; band <= bands; ++band) index_.emplace_back(key_of(*actual_[i].sketch, band), i);
        }
        std::sort(index_.begin(), index_.end());
        for (std::size_t i = 0; i < expected_.size(); ++i) search(i);
        std::vector<value_match> found;
        for (std::size_t i = 0; i < expected_.size(); ++i) add_matches(i, found);
        return found;
    }

private:
    static constexpr std::size_t bands = 8;
    static constexpr std::size_t none = ~std::size_t{0};

    /// Tensors of one run with equal samples, such as one op's output and the next one's input.
    struct group {
        const value_sketch* sketch;
        std::vector<std::size_t> members;
        std::size_t nearest = none;
        double distance = 2;
        std::size_t last_tried = none;
    };

    static std::vector<group> groups_of(std::span<const value_sketch> sketches) {
        const std::vector<std::uint32_t> firsts = first_namesakes(sketches.size(), [&](std::size_t i) {
            const value_sample& sample = sketches[i].sample;
            return std::string_view(reinterpret_cast<const char*>(sample.data()), sample.size() * sizeof(double));
        });
        std::vector<group> groups;
        std::vector<std::size_t> group_at(sketches.size());
        for (std::size_t i = 0; i < sketches.size(); ++i) {
            if (sketches[i].size == 0) continue;
            const bool is_new = firsts[i] == i || sketches[firsts[i]].size != sketches[i].size;
            group_at[i] = is_new ? groups.size() : group_at[firsts[i]];
            if (is_new) groups.push_back({&sketches[i], {}});
            groups[group_at[i]].members.push_back(i);
        }
        return groups;
    }

    /// A hash that noise seldom changes: the size, and which is the greater in each of 16 pairs of values. Nearly equal
    /// tensors share it in some band. The last band has only the size.
    static std::uint64_t key_of(const value_sketch& sketch, std::size_t band) noexcept {
        constexpr std::size_t bits = sketch_length / bands;
        const value_sample& sample = sketch.sample;
        std::uint64_t key = sketch.size * 0x9e3779b97f4a7c15 + band;
        for (std::size_t bit = 0; bit < bits && band < bands; ++bit) {
            const std::size_t at = bit * bands + band;
            key = key * 3 + (sample[at % sample.size()] < sample[(at + 37) % sample.size()] ? 1U : 0U) * 0x10000;
        }
        return key;
    }

    /// Where many share a key, it tries those at about the same point of the run.
    void search(std::size_t place) {
        group& sought = expected_[place];
        const std::size_t same_point = place * actual_.size() / expected_.size();
        for (std::size_t band = 0; band <= bands; ++band) {
            constexpr double plainly_related = 0.05;
            if (band == bands && sought.distance < plainly_related) return;
            const std::uint64_t key = key_of(*sought.sketch, band);
            const std::ptrdiff_t middle =
                std::lower_bound(index_.begin(), index_.end(), std::pair(key, same_point)) - index_.begin();
            constexpr std::ptrdiff_t reach = 64;
            const auto has_key = [&](std::ptrdiff_t at) {
                return at >= 0 && at < std::ssize(index_) && index_[static_cast<std::size_t>(at)].first == key;
            };
            for (std::ptrdiff_t at = middle; at < middle + reach && has_key(at); ++at) try_pair(at, place);
            for (std::ptrdiff_t at = middle - 1; at >= middle - reach && has_key(at); --at) try_pair(at, place);
        }
    }

    void try_pair(std::ptrdiff_t in_index, std::size_t expected) {
        const std::size_t actual = index_[static_cast<std::size_t>(in_index)].second;
        group& a = actual_[actual];
        group& e = expected_[expected];
        if (std::exchange(a.last_tried, expected) == expected || a.sketch->size != e.sketch->size) return;
        const double distance = sample_distance(a.sketch->sample, e.sketch->sample);
        if (distance < a.distance) std::tie(a.nearest, a.distance) = std::pair(expected, distance);
        if (distance < e.distance) std::tie(e.nearest, e.distance) = std::pair(actual, distance);
    }

    /// Two groups match if each is the other's nearest, or as good as. Every member is then compared.
    void add_matches(std::size_t place, std::vector<value_match>& found) const {
        const group& e = expected_[place];
        if (e.nearest == none) return;
        const group& a = actual_[e.nearest];
        const bool is_mutual = a.nearest == place;
        constexpr double one_rounding = 1e-7;
        if (!is_mutual && e.distance > 2 * a.distance + one_rounding) return;
        // Out of step, the same two samples show how near unrelated tensors of their kind are.
        const std::size_t length = e.sketch->sample.size();
        const bool is_related = e.distance < sample_distance(a.sketch->sample, e.sketch->sample, length * 3 / 7) / 2;
        constexpr double as_rounding_leaves = 0.1;
        if (!is_related && e.distance > as_rounding_leaves) return;
        constexpr std::size_t telling_length = 8;
        constexpr std::size_t evident_length = 32;
        for (std::size_t i = 0; i < larger(is_mutual ? a.members.size() : 1, e.members.size()); ++i) {
            found.push_back({a.members[smaller(i, a.members.size() - 1)], e.members[smaller(i, e.members.size() - 1)],
                             is_related && length >= telling_length,
                             is_mutual && is_related && length >= evident_length, !is_mutual || i >= a.members.size(),
                             !is_mutual || i != 0});
        }
    }

    std::vector<group> actual_;
    std::vector<group> expected_;
    std::vector<std::pair<std::uint64_t, std::size_t>> index_;  // Keys, each with a group of ACTUAL.
};

}  // namespace assay::inline ASSAY_ABI::detail
