/// Which way is better, for bench, report, record and trend alike.
///
/// The user's word comes first, then the file's, and last a guess from the name.
#pragma once

#include <assay/core/error.hpp>
#include <assay/results/detail/csv/heading_words.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::results {

/// Of a measure that is no time. Beside a time "flops" counts the work, but as the measure it can only be a rate.
inline bool is_rate_heading(std::string_view heading) {
    const heading_words words(heading);
    return words.is_rate() || words.is({"flops"});
}

/// Nothing if the user gave neither flag.
inline std::optional<bool> chosen_direction(bool higher_is_better, bool lower_is_better) {
    if (higher_is_better && lower_is_better) throw error("give --higher-is-better or --lower-is-better, not both");
    return higher_is_better || lower_is_better ? std::optional(higher_is_better) : std::nullopt;
}

/// A history keeps only names, so a series' name ends in one of these where a guess from it would be wrong.
inline constexpr std::string_view higher_mark = " (higher is better)";
inline constexpr std::string_view lower_mark = " (lower is better)";

/// A series is called NAME, or NAME:COLUMN.
inline bool more_is_better_in_series(std::string_view name) {
    if (name.ends_with(higher_mark) || name.ends_with(lower_mark)) return name.ends_with(higher_mark);
    const std::size_t colon = name.rfind(':');
    const bool has_column = colon != std::string_view::npos && colon != 0 && name[colon - 1] != ':';
    if (has_column) name.remove_prefix(colon + 1);
    // These say what a benchmark exercises. Its value is a time.
    if (name.starts_with("BM_") || name.starts_with("Benchmark") || contains(name, "test_") || contains(name, "="))
        return false;
    const heading_words words(name);
    return words.is({"flops"}) || (has_column ? words.is_rate() : words.ends_as_rate());
}

/// `name`, marked if more_is_better_in_series() would otherwise get it wrong.
inline std::string with_direction(std::string name, bool more_is_better) {
    if (more_is_better_in_series(name) != more_is_better) name += more_is_better ? higher_mark : lower_mark;
    return name;
}

}  // namespace assay::inline ASSAY_ABI::detail::results
