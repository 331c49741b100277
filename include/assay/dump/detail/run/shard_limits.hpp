/// Which shards there can be.
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/report.hpp>

#include <string>

namespace assay::inline ASSAY_ABI::detail {

inline shard require_valid(shard share, const location& where = {}) {
    constexpr std::size_t most_shards = 1'000'000;
    if (share.index < share.count && share.count <= most_shards) return share;
    throw error(where, "there is no shard " + std::to_string(share.index) + "/" + std::to_string(share.count) +
                           ": I/N needs I from 0 to N-1, and N up to " + count_text(most_shards));
}

}  // namespace assay::inline ASSAY_ABI::detail
