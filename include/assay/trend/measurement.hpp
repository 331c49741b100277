/// What one run of a benchmark gave, on its way into a history.
///
///     const std::vector<assay::measurement> tonight{{"bert", 121.3}, {"bert", 120.9}, {"resnet", 9.4}};
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/report.hpp>
#include <assay/io/csv_reader.hpp>

#include <range/v3/view/chunk_by.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Several of one series are repeats.
struct measurement {
    std::string series{};
    double value = 0;
    std::string source{};  ///< The file it came from, if any.
    /// Only one that passed enters a history. `error` is for a source that could not be read.
    assay::verdict verdict = assay::verdict::pass;
    std::string problem{};  ///< Why it did not pass.
};

namespace detail::trend {

inline measurement unreadable(const std::string& source, const error& problem) {
    return {source, quiet_nan, source, verdict::error, problem.what()};
}

/// The result of arithmetic on decimal numbers, without the last digits that binary adds: 0.3 for 0.1 + 0.2.
inline double without_rounding_error(double computed) { return *parse_real(rounded_text(computed, 14)); }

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
        for (const measurement* each : runs) sum += each->value;
        return runs.size() == 1 ? sum : without_rounding_error(sum / static_cast<double>(runs.size()));
    }
};

/// The series come in the order of their first measurements.
inline std::vector<repeats> group_repeats(std::span<const measurement> measurements) {
    std::vector<const measurement*> usable;
    for (const measurement& each : measurements) {
        if (is_usable(each)) usable.push_back(&each);
    }
    std::stable_sort(usable.begin(), usable.end(), [](const auto* a, const auto* b) { return a->series < b->series; });
    std::vector<repeats> groups;
    for (const auto alike :
         usable | ranges::views::chunk_by([](const auto* a, const auto* b) { return a->series == b->series; })) {
        groups.push_back({{alike.begin(), alike.end()}});
    }
    std::sort(groups.begin(), groups.end(),
              [](const auto& a, const auto& b) { return a.runs.front() < b.runs.front(); });
    return groups;
}

/// The best measurement of each group.
inline std::vector<const measurement*> best_of_each(const std::vector<repeats>& groups,
                                                    const std::vector<std::string>& higher_is_better) {
    std::vector<const measurement*> best;
    best.reserve(groups.size());
    for (const repeats& each : groups) {
        best.push_back(&each.best(find_heading(higher_is_better, each.series()).has_value()));
    }
    return best;
}

}  // namespace detail::trend
}  // namespace assay::inline ASSAY_ABI
