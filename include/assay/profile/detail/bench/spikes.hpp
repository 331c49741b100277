/// How likely it is that spikes alone make a benchmark of few runs look slower.
///
/// Two spikes among three runs have the mean and deviation of a slowdown with one run slower still. Only the old run
/// can tell how often spikes come and how large they are, so its benchmarks are pooled. Sizes are shares of a calm run.
#pragma once

#include <assay/core/version.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

class spike_record {
public:
    /// Of `runs` runs, some lay so far above a calm one.
    void add(std::span<const double> sizes, std::size_t runs) {
        sizes_.insert(sizes_.end(), sizes.begin(), sizes.end());
        runs_ += runs;
    }

    /// Call it after the last add().
    void close() { std::sort(sizes_.begin(), sizes_.end()); }

    /// That spikes lift the lower half of a benchmark's samples, whose sizes are given from the least up.
    [[nodiscard]] double chance_of_samples(std::span<const double> sizes) const {
        double least = 1;
        for (std::size_t i = 0; 2 * i < sizes.size(); ++i)
            least = (std::min)(least, chance_of(sizes.size() - i, sizes.size(), sizes[i]));
        return least;
    }

    /// That spikes lift the mean of `runs` runs, less its standard error, by `size`.
    [[nodiscard]] double chance_of_mean(double size, std::size_t runs) const {
        const auto all = static_cast<double>(runs);
        double sum = 0;
        for (std::size_t spikes = 2; spikes <= runs; ++spikes) {
            const auto some = static_cast<double>(spikes);
            const double lift = (some - std::sqrt(some * (all - some) / (all - 1))) / all;
            sum += chance_of(spikes, runs, size / lift);
        }
        return (std::min)(sum, 1.0);
    }

private:
    /// That so many of `runs` runs are spikes of at least `size`.
    [[nodiscard]] double chance_of(std::size_t spikes, std::size_t runs, double size) const {
        if (size <= 0) return 1;
        const auto as_large = sizes_.end() - std::lower_bound(sizes_.begin(), sizes_.end(), size);
        if (as_large == 0) return 0;
        // The old run may have been lucky, by about the deviation of a count.
        const double rate = (static_cast<double>(as_large) + std::sqrt(as_large)) / static_cast<double>(runs_);
        double chance = 1;
        for (std::size_t i = 0; i < spikes; ++i)
            chance *= rate * static_cast<double>(runs - i) / static_cast<double>(i + 1);
        return chance;
    }

    std::vector<double> sizes_;
    std::size_t runs_ = 0;
};

/// The largest of `chances` such that too many of `tests` benchmarks have one as small; -1 if there is none. Spikes
/// strike a few benchmarks, so they do not explain a slowdown of many. It never falls when a chance does, or one is
/// added.
inline double largest_unexplained_chance(std::vector<double> chances, std::size_t tests, double alpha) {
    std::sort(chances.begin(), chances.end());
    double largest = -1;
    double log_ways = 0;
    for (std::size_t i = 0; i < chances.size(); ++i) {
        const auto hits = static_cast<double>(i + 1);
        log_ways += std::log(static_cast<double>(tests - i) / hits);
        // The bound on the chance of so many hits is the number of ways to choose them, times the chance of each way.
        const double most = std::exp((std::log(alpha / (hits * hits)) - log_ways) / hits);
        if (chances[i] <= most) largest = (std::max)(largest, chances[i]);
    }
    return largest;
}

}  // namespace assay::inline ASSAY_ABI::detail::profile
