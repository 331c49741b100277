/// Notices when the reports that are joined are only some of a comparison's shards.
#pragma once

#include <assay/core/report.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

class shard_tally {
public:
    void add(const report_header& header) {
        if (header.shard) seen_[header.shard->count].insert(header.shard->index);
    }

    void warn(summary& totals) const {
        for (const auto& [count, indexes] : seen_) {
            if (indexes.size() >= count) continue;
            totals.warnings.push_back(
                concat({"this is only ", count_text(indexes.size()), " of ", counted(count, "shard"),
                        ", and the others may have failed; assay merge joins all of them"}));
        }
    }

private:
    std::map<std::size_t, std::set<std::size_t>> seen_;  // By the number of shards.
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
