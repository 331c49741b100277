/// The watched patterns that no name has matched.
#pragma once

#include <assay/dump/detail/pairing/name_pairing.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class unmatched_patterns {
public:
    /// `names` must outlive it. A merge has none.
    void watch(const name_matching& names) {
        for (const watched_pattern& each : names.watched) pending_.push_back(&each);
    }

    void try_on(const std::vector<entry_pair>& pairs, const name_matching& names) {
        for (auto pair = pairs.begin(); pair != pairs.end() && !pending_.empty(); ++pair) {
            const std::string name = name_in_expected(*pair, names);
            std::erase_if(pending_, [&](const watched_pattern* each) {
                return each->in_actual ? pair->actual != nullptr && each->matches(pair->actual->name)
                                       : each->matches(name);
            });
        }
    }

    /// The whole run has missed only what every shard has.
    void absorb(const saved_fields& shard) {
        const std::vector<std::string> missed = shard.texts(field_name);
        if (!std::exchange(has_shards_, true)) missed_by_shards_ = missed;
        const std::set<std::string> here(missed.begin(), missed.end());
        std::erase_if(missed_by_shards_, [&](const std::string& each) { return !here.contains(each); });
    }

    /// A shard does not warn, since another may have the names.
    void describe(summary& totals, bool is_shard) const {
        std::vector<std::string> missed = missed_by_shards_;
        for (const watched_pattern* each : pending_) missed.push_back(each->description);
        if (missed.empty()) return;
        totals.fields.push_back({field_name, missed});
        if (is_shard) return;
        constexpr std::size_t few = 5;
        for (std::size_t i = 0; i < (std::min)(few, missed.size()); ++i)
            totals.warnings.push_back("no name matches " + missed[i]);
        if (missed.size() > few)
            totals.warnings.push_back("no name matches " + counted(missed.size() - few, "more pattern"));
    }

private:
    static constexpr const char* field_name = "unmatched_patterns";

    std::vector<const watched_pattern*> pending_;
    std::vector<std::string> missed_by_shards_;
    bool has_shards_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
