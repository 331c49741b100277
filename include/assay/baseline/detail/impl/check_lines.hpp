/// The bodies of baseline/check_lines.hpp.
#pragma once

#include <assay/baseline/check_lines.hpp>
#include <assay/baseline/detail/lines/line_alignment.hpp>

#include <algorithm>

namespace assay::inline ASSAY_ABI {

namespace detail::baseline {

inline case_findings pair_all_lines(const std::filesystem::path& log, const std::filesystem::path& baseline,
                                    const line_check_options& options) {
    constexpr std::size_t steps_between_reports = 1024;
    const std::vector<pattern> ignored(options.ignore.begin(), options.ignore.end());
    masked_lines actual(log, ignored);
    masked_lines expected(baseline, ignored);
    if (expected.peek() == nullptr) throw error({path_text(baseline)}, "the baseline has no line to compare");
    std::error_code no_size;
    const auto size = static_cast<std::size_t>(std::filesystem::file_size(log, no_size));

    line_alignment lines(expected, actual, {{options.atol, options.rtol}, options.comma, options.mask_timings});
    case_findings findings;
    for (std::size_t steps = 0; lines.step(findings); ++steps) {
        if (steps % steps_between_reports != 0 || !options.progress || no_size) continue;
        options.progress((std::min)(actual.bytes_read(), size), size);
    }
    return findings;
}

}  // namespace detail::baseline

ASSAY_API summary check_lines(const std::filesystem::path& log, const std::filesystem::path& baseline,
                              writer_ref writer, const line_check_options& options) {
    using namespace detail::baseline;
    for (const double allowed : {options.rtol, options.atol}) {
        if (detail::is_finite(allowed) && allowed >= 0) continue;
        throw error("a tolerance must be a finite number from 0 up, not " + detail::exact_text(allowed));
    }
    case_findings findings = pair_all_lines(log, baseline, options);
    report done{check_header(log, baseline), {}, check_summary(log, baseline)};
    findings.add_warnings(done.summary);
    done.rows.push_back(std::move(findings).to_row("all lines"));
    done.header.settings.insert(done.header.settings.end(), {{"rtol", options.rtol},
                                                             {"atol", options.atol},
                                                             {"ignore", options.ignore},
                                                             {"mask_timings", options.mask_timings},
                                                             comma_setting(options.comma)});
    done.summary.count(done.rows.front().verdict);
    write_report(done, writer);
    return done.summary;
}

}  // namespace assay::inline ASSAY_ABI
