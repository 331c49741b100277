/// Fits a staircase to a series: many short levels first, merged until only real steps part them.
#pragma once

#include <assay/stats/detail/outliers.hpp>
#include <assay/stats/detail/step_evidence.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <queue>
#include <span>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Moves each inner edge to where `split(from, count)` puts it, counted from `from`, in the values around it. Those
/// never reach back past where the edge before used to be, or steps that all move left would take quadratic time.
template <class Split>
void move_steps(std::vector<std::size_t>& edges, Split split) {
    std::size_t from = 0;
    for (std::size_t i = 1; i + 1 < edges.size(); ++i) {
        const std::size_t moved = from + split(from, edges[i + 1] - from);
        from = (std::max)(moved, std::exchange(edges[i], moved));
    }
}

/// A series cut into levels. It starts with far too many, and neighbours merge until only real steps part them.
class staircase {
public:
    explicit staircase(std::span<const double> values) : values_(values) {
        for (std::size_t at = 0; at + shortest_level <= values.size(); at += shortest_level) edges_.push_back(at);
        edges_.push_back(values.size());
    }

    /// The start of each level, then the end of the last.
    [[nodiscard]] const std::vector<std::size_t>& edges() const noexcept { return edges_; }

    /// Moves each step to the best place between its neighbours.
    void settle_steps() {
        std::vector<double> gains;
        move_steps(edges_, [&](std::size_t from, std::size_t count) {
            const auto both = values_.subspan(from, count);
            measure_splits(both, stretch::of(both).mean, gains);
            return index_of_largest(gains) + 1;
        });
    }

    /// Takes away the weakest step, until all have at least `least_strength`.
    void drop_steps_below(double least_strength) {
        std::vector<link> chain = linked_levels();
        const std::size_t end = chain.size();
        const step_test test(static_cast<double>(values_.size()), residual_correlation(chain));
        std::priority_queue<std::pair<double, std::size_t>> weakest_first;
        const auto retest = [&](std::size_t i) {
            if (i == 0 || i == end) return;
            chain[i].strength = test.strength(chain[chain[i].previous].sums, chain[i].sums);
            if (chain[i].strength < least_strength) weakest_first.emplace(-chain[i].strength, i);
        };
        for (std::size_t i = 0; i < end; ++i) retest(i);
        while (!weakest_first.empty()) {
            const auto [weakness, index] = weakest_first.top();
            weakest_first.pop();
            const link& gone = chain[index];
            const bool outdated = chain[gone.previous].next != index || gone.strength != -weakness;
            if (outdated) continue;
            chain[gone.previous].sums = chain[gone.previous].sums.followed_by(gone.sums);
            chain[gone.previous].next = gone.next;
            if (gone.next != end) chain[gone.next].previous = gone.previous;
            retest(gone.previous);
            retest(gone.next);
        }
        std::vector<std::size_t> kept;
        for (std::size_t i = 0; i != end; i = chain[i].next) kept.push_back(edges_[i]);
        kept.push_back(values_.size());
        edges_ = std::move(kept);
    }

private:
    struct link {
        stretch sums;
        std::size_t previous;
        std::size_t next;
        double strength;  // Of the step that leads to this level.
    };

    [[nodiscard]] std::vector<link> linked_levels() const {
        std::vector<link> chain;
        chain.reserve(edges_.size());
        for (std::size_t i = 0; i + 1 < edges_.size(); ++i) {
            chain.push_back({stretch::of(values_.subspan(edges_[i], edges_[i + 1] - edges_[i])), i - 1, i + 1, 0});
        }
        return chain;
    }

    static double residual_correlation(const std::vector<link>& chain) noexcept {
        double scatter = 0;
        double roughness = 0;
        for (const link& each : chain) {
            scatter += each.sums.scatter;
            roughness += each.sums.roughness;
        }
        return (std::max)(0.0, neighbour_correlation(scatter, roughness));
    }

    std::span<const double> values_;
    std::vector<std::size_t> edges_;
};

}  // namespace assay::inline ASSAY_ABI::detail
