/// The bodies of dump/merge.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/dump/detail/merge/shard_merger.hpp>
#include <assay/dump/detail/merge/shard_set.hpp>
#include <assay/dump/merge.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API summary merge_reports(const std::vector<std::filesystem::path>& reports, writer_ref writer,
                                const merge_options& options) {
    detail::shard_set shards(reports);
    if (!shards.is_sharded()) return detail::copy_report(*shards.open(0), writer);
    writer.begin(shards.header());
    detail::shard_merger merger(shards.header(), writer);
    for (std::size_t index = 0; index < reports.size(); ++index) {
        merger.append(*shards.open(index), shards.file_name(index));
        if (options.progress) options.progress(index + 1, reports.size());
    }
    return merger.finish();
}

}  // namespace assay::inline ASSAY_ABI
