/// Makes one listing of those of several ranks, and remembers the pieces of each tensor.
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/pairing/key_matching.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The pieces of one tensor.
struct piece_set {
    std::vector<dump_entry> entries{};  ///< By step, then by rank.
    std::vector<std::int64_t> ranks{};  ///< Empty if it is not to be joined.

    [[nodiscard]] std::size_t per_step() const noexcept { return ranks.empty() ? 1 : ranks.size(); }
    [[nodiscard]] std::size_t steps() const noexcept { return entries.size() / per_step(); }
};

struct run_pieces {
    std::vector<piece_set> of_entry{};  ///< Beside the run's listing, as far as its entries have ranks.
    std::size_t rank_count = 0;
    std::optional<std::int64_t> absent_rank{};  ///< The first that the numbers of the others pass over.

    /// Takes the ranks in their order. A tensor's first piece stands for it in `all`.
    void add(std::int64_t rank, dump_listing more, dump_listing& all) {
        if (const auto due = static_cast<std::int64_t>(rank_count++); rank > due && !absent_rank) {
            absent_rank = due;
            more.warnings.push_back(
                concat({"there is a rank ", std::to_string(rank), ", but no rank ", std::to_string(due)}));
        }
        std::vector<dump_entry> entries = std::exchange(more.entries, {});
        std::vector<bool> is_known(entries.size());
        for (const entry_match& match : match_keys<dump_entry>({entries}, {all.entries})) {
            is_known[match.actual] = true;
            of_entry[match.expected].entries.push_back(entries[match.actual]);
            of_entry[match.expected].ranks.push_back(rank);
        }
        for (std::size_t i = 0; i < entries.size(); ++i) {
            if (is_known[i]) continue;
            of_entry.push_back({{entries[i]}, {rank}});
            more.entries.push_back(std::move(entries[i]));
        }
        append(all, std::move(more));
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
