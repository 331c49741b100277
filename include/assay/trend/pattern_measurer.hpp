/// Measures any log by regular expressions. Needs the headers of Boost.Regex.
///
///     const assay::pattern_measurer measurer({{.series = "{}.step", .pattern = R"(step time: (\S+) ms)"}});
///     const auto tonight = assay::measure_logs({"logs"}, measurer);  // bert2.log gives bert.step
#pragma once

#include <assay/io/pattern.hpp>
#include <assay/trend/detail/repeats.hpp>
#include <assay/trend/measure_logs.hpp>

#include <optional>
#include <string>
#include <utility>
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
    [[nodiscard]] std::vector<measurement> measure(text_reader& log) const {
        std::vector<std::optional<double>> totals(searches_.size());
        while (const auto line = log.next_line()) {
            for (std::size_t i = 0; i < searches_.size(); ++i) {
                if (totals[i] && keep_ == log_reduction::first) continue;
                if (const auto number = number_in(*line, searches_[i].number, log))
                    totals[i] = *number + totals[i].value_or(0);
            }
        }
        std::vector<measurement> found;
        for (std::size_t i = 0; i < searches_.size(); ++i) {
            if (!totals[i])
                throw error({log.name()}, "no line matches " + detail::in_quotes(searches_[i].number.source()));
            found.push_back(
                {series_name(searches_[i].series, log.name()),
                 keep_ == log_reduction::first ? *totals[i] : detail::trend::without_rounding_error(*totals[i])});
        }
        return found;
    }

private:
    struct search {
        std::string series;
        pattern number;
    };

    static std::optional<double> number_in(std::string_view line, const pattern& wanted, const text_reader& log) {
        const auto match = wanted.search(line);
        if (!match) return std::nullopt;
        const std::string_view text = match->group(1).value_or(match->text());
        if (const auto number = detail::parse_real(text)) return number;
        throw error(log.where(), "expected a number, found " + detail::in_quotes(text));
    }

    static std::string series_name(std::string name, const std::string& log_name) {
        const std::size_t at = name.find("{}");
        if (at != std::string::npos)
            name.replace(at, 2, detail::trend::series_of_log(detail::path_from_text(log_name)));
        return name;
    }

    log_reduction keep_;
    std::vector<search> searches_;
};

static_assert(log_measurer<pattern_measurer>);

}  // namespace assay::inline ASSAY_ABI
