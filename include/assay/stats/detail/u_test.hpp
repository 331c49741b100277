/// The two-sided Mann-Whitney U test: how likely two sets of samples are to lie so far apart by chance.
///
/// As in benchstat, p is exact up to 50 samples a side (25 with ties), and beyond that a normal approximation with
/// corrections for ties and continuity.
#pragma once

#include <assay/core/version.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The chance that a standard normal value lies further than `z` from zero.
inline double two_sided_normal_p(double z) noexcept { return (std::min)(1.0, std::erfc(z / std::sqrt(2.0))); }

/// The reverse of two_sided_normal_p().
inline double two_sided_normal_z(double p) noexcept {
    double low = 0;
    double high = 40;
    for (int step = 0; step < 60; ++step) {
        const double middle = (low + high) / 2;
        (two_sided_normal_p(middle) > p ? low : high) = middle;
    }
    return high;
}

/// An object, because it remembers the exact distributions that it has worked out.
class u_test {
public:
    /// Both sides are sorted, not empty, and free of NaN.
    double p_value(std::span<const double> first, std::span<const double> second) {
        const std::size_t n1 = first.size();
        const std::size_t n2 = second.size();
        const std::size_t twice_u1 = pool(first, second);
        const std::size_t twice_u = (std::min)(twice_u1, 2 * n1 * n2 - twice_u1);
        if (twice_u == n1 * n2) return 1;
        const bool tied = ties_.size() < n1 + n2;
        if ((std::max)(n1, n2) > (tied ? most_exact_with_ties : most_exact)) return normal_p(n1, n2, twice_u, ties_);
        const double ways = tied ? ways_up_to(n1, n2, twice_u).back() : untied_ways(n1, n2)[twice_u];
        // The observed order is itself one way, though lopsided ties can put it in the other tail.
        return (std::min)(1.0, 2 * (std::max)(ways, 1.0) / choose(n1 + n2, n1));
    }

    /// The two-sided p, as if there were no ties, if `second` lies above `first`; else 1. Unlike p_value(), it can only
    /// fall when a value of `second` rises.
    double p_value_if_above(std::span<const double> first, std::span<const double> second) {
        const std::size_t n1 = first.size();
        const std::size_t n2 = second.size();
        const std::size_t twice_u = pool(first, second);
        if (twice_u >= n1 * n2) return 1;
        if ((std::max)(n1, n2) > most_exact) return normal_p(n1, n2, twice_u, {});
        ties_.assign(n1 + n2, 1);
        return (std::min)(1.0, 2 * untied_ways(n1, n2)[twice_u] / choose(n1 + n2, n1));
    }

    /// The p of sides that do not overlap at all.
    static double least_p_value(std::size_t n1, std::size_t n2) {
        return (std::max)(n1, n2) > most_exact ? normal_p(n1, n2, 0, {}) : (std::min)(1.0, 2 / choose(n1 + n2, n1));
    }

private:
    static constexpr std::size_t most_exact = 50;
    static constexpr std::size_t most_exact_with_ties = 25;

    static double choose(std::size_t n, std::size_t k) noexcept {
        double ways = 1;
        for (std::size_t i = 1; i <= k; ++i) ways = ways * static_cast<double>(n - k + i) / static_cast<double>(i);
        return ways;
    }

    static double normal_p(std::size_t n1, std::size_t n2, std::size_t twice_u, std::span<const std::size_t> ties) {
        const auto pairs = static_cast<double>(n1 * n2);
        const auto all = static_cast<double>(n1 + n2);
        double tie_term = 0;
        for (const std::size_t size : ties) {
            const auto t = static_cast<double>(size);
            tie_term += t * t * t - t;
        }
        const double sigma = std::sqrt(pairs / 12 * (all + 1 - tie_term / (all * (all - 1))));
        return two_sided_normal_p(((pairs - static_cast<double>(twice_u)) / 2 - 0.5) / sigma);
    }

    /// Notes the sizes of the groups of equal values, and returns 2U, which stays whole where a tie counts a half.
    std::size_t pool(std::span<const double> first, std::span<const double> second) {
        ties_.clear();
        std::size_t twice_u = 0;
        for (std::size_t i = 0, j = 0; i < first.size() || j < second.size();) {
            const bool first_is_next = j == second.size() || (i < first.size() && first[i] < second[j]);
            const double next = first_is_next ? first[i] : second[j];
            const std::size_t i_before = i;
            const std::size_t j_before = j;
            while (i < first.size() && first[i] == next) ++i;
            while (j < second.size() && second[j] == next) ++j;
            twice_u += (i - i_before) * (j_before + j);
            ties_.push_back(i - i_before + j - j_before);
        }
        return twice_u;
    }

    /// For each 2U up to `limit`: in how many ways of dealing the pooled values to the sides it is no larger.
    [[nodiscard]] std::vector<double> ways_up_to(std::size_t n1, std::size_t n2, std::size_t limit) const {
        const std::size_t width = limit + 1;
        std::vector<double> ways((n1 + 1) * width);  // By values dealt to the first side so far, then by 2U.
        ways[0] = 1;
        std::size_t seen = 0;
        for (const std::size_t size : ties_) {
            // Downwards, so that each row is read before this group adds to it.
            for (std::size_t dealt = (std::min)(seen, n1) + 1; dealt-- > 0 && seen - dealt <= n2;) {
                for (std::size_t taken = 1; taken <= size && dealt + taken <= n1; ++taken) {
                    const std::size_t gain = taken * (2 * (seen - dealt) + size - taken);
                    const std::size_t reach =
                        (std::min)(2 * dealt * (seen - dealt) + 1, width - (std::min)(gain, width));
                    const double choices = choose(size, taken);
                    for (std::size_t u = 0; u < reach; ++u) {
                        ways[(dealt + taken) * width + gain + u] += choices * ways[dealt * width + u];
                    }
                }
            }
            seen += size;
        }
        std::vector<double> cumulative(width);
        std::partial_sum(ways.end() - static_cast<std::ptrdiff_t>(width), ways.end(), cumulative.begin());
        return cumulative;
    }

    const std::vector<double>& untied_ways(std::size_t n1, std::size_t n2) {
        std::vector<double>& known = untied_[std::minmax(n1, n2)];
        if (known.empty()) known = ways_up_to(n1, n2, n1 * n2);
        return known;
    }

    std::vector<std::size_t> ties_;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<double>> untied_;
};

}  // namespace assay::inline ASSAY_ABI::detail
