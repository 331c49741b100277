/// Tensors that are found in any order, each with the time at which it was dumped.
#pragma once

#include <assay/dump/layout.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class timed_listing : public dump_listing {
public:
    dump_entry& add(dump_entry&& entry, std::uint64_t time) {
        times_.push_back({time, entries.size()});
        return entries.emplace_back(std::move(entry));
    }

    /// Equal times go by file name, then in the order that they were added.
    dump_listing in_run_order() && {
        const auto earlier = [&](const timed& a, const timed& b) {
            if (a.time != b.time) return a.time < b.time;
            const std::string& a_file = entries[a.index].file;
            const std::string& b_file = entries[b.index].file;
            return a_file != b_file ? natural_less(a_file, b_file) : a.index < b.index;
        };
        if (!std::is_sorted(times_.begin(), times_.end(), earlier)) {
            std::sort(times_.begin(), times_.end(), earlier);
            std::vector<dump_entry> ordered;
            ordered.reserve(entries.size());
            for (const timed& each : times_) ordered.push_back(std::move(entries[each.index]));
            entries.swap(ordered);
        }
        return {std::move(entries), std::move(unreadable)};
    }

private:
    struct timed {
        std::uint64_t time;
        std::size_t index;
    };

    std::vector<timed> times_;
};

}  // namespace assay::inline ASSAY_ABI::detail
