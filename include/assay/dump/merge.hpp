/// Joins the JSON reports of a comparison's shards into the report that one run would have written, a row at a time.
/// Opt-in: link assay::json.
///
///     assay::merge_reports({"shard-0.json", "shard-1.json"}, assay::pretty_writer(std::cout));
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>
#include <assay/io/report_reader.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct merge_options {
    progress_callback progress{};
};

/// The reports may come in any order. Throws, before it writes anything, on a missing or repeated shard or on
/// differing settings. A single report that is no shard, of any job, is passed on as it is.
ASSAY_API summary merge_reports(const std::vector<std::filesystem::path>& reports, writer_ref writer,
                                const merge_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/merge.hpp>
#endif
