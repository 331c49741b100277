/// Measures any log by regular expressions. Needs the headers of Boost.Regex.
///
///     assay::pattern_measurer measurer;
///     measurer.add("{}.step", assay::pattern(R"(step time: (\S+) ms)"));  // bert2.log gives bert.step
#pragma once

#include <assay/io/pattern.hpp>
#include <assay/trend/measure_logs.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class pattern_measurer {
public:
    explicit pattern_measurer(log_rule take = log_rule::first) noexcept : take_(take) {}

    /// The number is the pattern's first group, or all of its match. In `series`, `{}` stands for the log's name
    /// without its ending and its repeat number.
    void add(std::string series, pattern number) { rules_.push_back({std::move(series), std::move(number)}); }

    [[nodiscard]] static bool takes(const std::filesystem::path& file) {
        return detail::ends_with_ignoring_case(detail::path_text(file), ".log");
    }

    /// A log must match every pattern: one that lacks a line may have crashed before it.
    [[nodiscard]] std::vector<measurement> measure(text_reader& log) const {
        std::vector<std::optional<double>> totals(rules_.size());
        while (const auto line = log.next_line()) {
            for (std::size_t i = 0; i < rules_.size(); ++i) {
                if (totals[i] && take_ == log_rule::first) continue;
                if (const auto number = number_in(*line, rules_[i].number, log))
                    totals[i] = *number + totals[i].value_or(0);
            }
        }
        std::vector<measurement> found;
        for (std::size_t i = 0; i < rules_.size(); ++i) {
            if (!totals[i])
                throw error({log.name()}, "no line matches " + detail::in_quotes(rules_[i].number.source()));
            found.push_back(
                {series_name(rules_[i].series, log.name()),
                 take_ == log_rule::first ? *totals[i] : detail::trend::without_rounding_error(*totals[i])});
        }
        return found;
    }

private:
    struct rule {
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

    log_rule take_;
    std::vector<rule> rules_;
};

static_assert(log_measurer<pattern_measurer>);

}  // namespace assay::inline ASSAY_ABI
