/// The bodies of trend/judge_file.hpp. Opt-in: link assay::xlsx.
#pragma once

#include <assay/trend/detail/history/workbook.hpp>
#include <assay/trend/judge_file.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API summary judge_history_file(const std::filesystem::path& path, writer_ref writer, const trend_options& options,
                                     const history_options& reading) {
    const detail::trend::partial_history read = detail::trend::read_table(path, reading);
    return detail::trend::judge_series(read.runs, writer, options, step_detector{}, read.other_series);
}

}  // namespace assay::inline ASSAY_ABI
