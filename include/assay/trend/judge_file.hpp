/// Reads a history and judges it, as `assay trend` does. Opt-in: link assay::xlsx.
///
///     assay::judge_history_file("times.xlsx", assay::pretty_writer(std::cout), {.last = 90}, {.series = {"bert"}});
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/trend/judge.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

/// As judge_history() of read_history(), except that `options` may also name series that were not read.
ASSAY_API summary judge_history_file(const std::filesystem::path& path, writer_ref writer,
                                     const trend_options& options = {}, const history_options& reading = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/judge_file.hpp>
#endif
