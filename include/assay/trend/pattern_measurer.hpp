/// Measures any log by regular expressions. Needs the headers of Boost.Regex.
///
///     const assay::pattern_measurer measurer({{.series = "{}.step", .pattern = R"(step time: (\S+) ms)"}});
///     const auto tonight = assay::measure_logs({"logs"}, measurer);  // bert2.log gives bert.step
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/pattern.hpp>
#include <assay/trend/measure_logs.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct series_pattern {
    std::string series{};   ///< `{}` stands for the log's name without its ending and its repeat number.
    std::string pattern{};  ///< The number is its first group, or all of its match.
};

class pattern_measurer {
public:
    explicit pattern_measurer(const std::vector<series_pattern>& patterns, log_reduction keep = log_reduction::first)
        : keep_(keep) {
        for (const series_pattern& each : patterns) searches_.push_back({each.series, pattern(each.pattern)});
    }

    [[nodiscard]] static bool recognizes(const std::filesystem::path& file) {
        return detail::trend::has_log_ending(file);
    }

    /// A log must match every pattern: one that lacks a line may have crashed before it.
    [[nodiscard]] ASSAY_API std::vector<measurement> measure(text_reader& log) const;

private:
    struct search {
        std::string series;
        pattern number;
    };

    log_reduction keep_;
    std::vector<search> searches_;
};

static_assert(log_measurer<pattern_measurer>);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/pattern_measurer.hpp>
#endif
