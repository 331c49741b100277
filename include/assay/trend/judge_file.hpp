/// Reads a history and judges it, as `assay trend` does. Opt-in: link assay::xlsx.
///
///     assay::judge_history_file("times.xlsx", assay::pretty_writer(std::cout), {.last = 90}, {.series = {"bert"}});
#pragma once

#include <assay/trend/detail/history_workbook.hpp>
#include <assay/trend/judge.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

/// As judge_history() of read_history(), except that `options` may also name series that were not read.
inline summary judge_history_file(const std::filesystem::path& path, writer_ref writer,
                                  const trend_options& options = {}, const history_options& reading = {}) {
    const detail::trend::partial_history read = detail::trend::read_table(path, reading);
    return detail::trend::history_judge(read.runs, options, read.other_series).run(writer, step_detector{});
}

}  // namespace assay::inline ASSAY_ABI
