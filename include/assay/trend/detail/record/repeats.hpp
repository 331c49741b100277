/// Groups measurements by series, and picks the number that stands for each group.
#pragma once

#include <assay/results/detail/table/direction.hpp>
#include <assay/trend/detail/history/series_names.hpp>
#include <assay/trend/measurement.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

/// The result of arithmetic on decimal numbers, without the last digits that binary adds: 0.3 for 0.1 + 0.2.
inline double without_rounding_error(double computed) { return *parse_real(rounded_text(computed, 14)); }

inline measurement unreadable(const std::string& source, const error& problem) {
    return {source, quiet_nan, source, verdict::error, problem.what()};
}

inline bool is_usable(const measurement& taken) noexcept {
    return taken.verdict == verdict::pass && is_finite(taken.value);
}

/// The usable measurements of one series, in their order. There is at least one.
struct repeats {
    std::vector<const measurement*> runs;

    [[nodiscard]] const std::string& series() const noexcept { return runs.front()->series; }

    /// The earliest wins a tie.
    [[nodiscard]] const measurement& best(bool higher_is_better) const {
        return **std::min_element(runs.begin(), runs.end(), [&](const measurement* a, const measurement* b) {
            return higher_is_better ? a->value > b->value : a->value < b->value;
        });
    }

    [[nodiscard]] double mean() const {
        double sum = 0;
        for (const measurement* each : runs) sum += each->value / static_cast<double>(runs.size());
        return runs.size() == 1 ? sum : without_rounding_error(sum);
    }
};

/// The series come in the order of their first measurements.
inline std::vector<repeats> group_repeats(std::span<const measurement> measurements) {
    std::vector<repeats> groups;
    std::unordered_map<std::string_view, std::size_t> positions;
    for (const measurement& each : measurements) {
        if (!is_usable(each)) continue;
        const auto [found, is_new] = positions.try_emplace(each.series, groups.size());
        (is_new ? groups.emplace_back() : groups[found->second]).runs.push_back(&each);
    }
    return groups;
}

struct best_measurements {
    std::vector<const measurement*> by_group;
    std::vector<std::string> unknown_names;  ///< Those that were given a direction, and that no group has.

    best_measurements(const std::vector<repeats>& groups, std::span<const std::string> higher_is_better,
                      std::span<const std::string> lower_is_better) {
        std::vector<std::string> names;
        for (const repeats& each : groups) {
            names.push_back(each.series());
            by_group.push_back(&each.best(each.runs.size() > 1 && results::more_is_better_in_series(each.series())));
        }
        series_index index(names);
        for (const bool higher : {true, false}) {
            for (const std::string& name : index.rejoined(higher ? higher_is_better : lower_is_better)) {
                if (const auto found = index.find(name)) {
                    by_group[*found] = &groups[*found].best(higher);
                } else {
                    unknown_names.push_back(name);
                }
            }
        }
    }
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
