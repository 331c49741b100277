/// The bodies of trend/pattern_measurer.hpp.
#pragma once

#include <assay/trend/detail/record/repeats.hpp>
#include <assay/trend/pattern_measurer.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI {

ASSAY_API std::vector<measurement> pattern_measurer::measure(text_reader& log) const {
    std::vector<std::optional<double>> totals(searches_.size());
    while (const auto line = log.next_line()) {
        for (std::size_t i = 0; i < searches_.size(); ++i) {
            const auto match =
                totals[i] && keep_ == log_reduction::first ? std::nullopt : searches_[i].number.search(*line);
            if (!match) continue;
            const std::string_view text = match->group(1).value_or(match->text());
            const auto number = detail::parse_real(text);
            if (!number) throw error(log.where(), "expected a number, found " + detail::in_quotes(text));
            totals[i] = *number + totals[i].value_or(0);
        }
    }
    std::vector<measurement> found;
    for (std::size_t i = 0; i < searches_.size(); ++i) {
        if (!totals[i]) throw error({log.name()}, "no line matches " + detail::in_quotes(searches_[i].number.source()));
        std::string name = searches_[i].series;
        if (const std::size_t at = name.find("{}"); at != std::string::npos) {
            name.replace(at, 2, detail::trend::series_of_log(detail::path_from_text(log.name())));
        }
        found.push_back(
            {name, keep_ == log_reduction::first ? *totals[i] : detail::trend::without_rounding_error(*totals[i])});
    }
    return found;
}

}  // namespace assay::inline ASSAY_ABI
