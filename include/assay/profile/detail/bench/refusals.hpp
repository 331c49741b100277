/// Refuses comparisons that would pass, or fail, only because a file does not say enough. Opt-in: link assay::json.
#pragma once

#include <assay/profile/detail/bench/benchmark_run.hpp>
#include <assay/profile/detail/bench/judge.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

/// Times may have different headings, unless a run has the other's too. Nothing converts other measures: GB/s, MB/s.
inline void require_alike_measures(const benchmark_run& old_run, const benchmark_run& new_run) {
    const results::measured_column& before = old_run.measured;
    const results::measured_column& after = new_run.measured;
    if (before.is_time() == after.is_time() && same_heading(before.name(), after.name())) return;
    const bool has_other_heading =
        find_heading(old_run.headings, after.name()) || find_heading(new_run.headings, before.name());
    if (before.is_time() && after.is_time() && !has_other_heading) return;
    throw error("cannot compare " + in_quotes(before.name()) + " of " + old_run.file + " with " +
                in_quotes(after.name()) + " of " + new_run.file + "; choose a column with --value");
}

/// A time without a unit is taken for seconds. If that is wrong, the runs differ by 60 or 1,000 times throughout.
inline void require_likely_unit(const benchmark_run& old_run, const benchmark_run& new_run,
                                const std::vector<judgement>& judged) {
    constexpr double unlikely_ratio = 30;
    const results::measured_column& before = old_run.measured;
    const results::measured_column& after = new_run.measured;
    const benchmark_run& unitless = before.unit_is_assumed() ? old_run : new_run;
    if (judged.empty() || !unitless.measured.unit_is_assumed()) return;
    if (before.unit_is_assumed() && after.unit_is_assumed() && same_heading(before.name(), after.name())) return;
    std::vector<double> ratios;
    ratios.reserve(judged.size());
    for (const judgement& each : judged) ratios.push_back((std::max)(each.ratio, 1 / each.ratio));
    const double usual = median(std::move(ratios));
    if (usual < unlikely_ratio) return;
    throw error({unitless.file}, in_quotes(unitless.measured.name()) + " names no known unit, and as seconds it is " +
                                     rounded_text(usual, 4) + " times off the other run; give its unit with --unit");
}

/// Whether digits lost from the end of a figure could be why a benchmark is not slower. They always make it smaller,
/// which `favours_new_run` or not; a lost exponent can do either.
inline bool cut_could_hide_slowdown(const results::unterminated_figure& last, bool favours_new_run,
                                    const judgement& found) {
    constexpr double lost_exponent_ratio = 0.2;
    constexpr std::ptrdiff_t precise_digits = 3;
    if (found.change == bench_change::slower || found.ratio == 1) return false;
    if (found.ratio < lost_exponent_ratio || last.lacks_exponent) return true;
    if (!favours_new_run) return false;
    const std::string_view figure = last.text;
    const std::string_view digits = figure.substr((std::min)(figure.find_first_of("123456789"), figure.size()));
    if (std::count_if(digits.begin(), digits.end(), is_digit) < precise_digits) return true;
    return found.change != bench_change::same && all_digits(figure);
}

}  // namespace assay::inline ASSAY_ABI::detail::profile
