/// Tensors that are found in any order, each with the time at which it was dumped.
#pragma once

#include <assay/dump/layout.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class timed_listing : public dump_listing {
public:
    /// A blank entry, to be filled in place.
    dump_entry& add(std::uint64_t time) {
        times_.push_back(time);
        return entries.emplace_back();
    }

    /// What `add_some` has added stays if it throws.
    template <class Add>
    void add_guarded(Add add_some) {
        try {
            add_some();
        } catch (const error& problem) {
            problems.push_back({problem});
        }
    }

    /// Removes the entries from `first` on that `is_unwanted` picks.
    template <class Test>
    void drop_from(std::size_t first, Test is_unwanted) {
        std::size_t kept = first;
        for (std::size_t i = first; i < entries.size(); ++i) {
            if (is_unwanted(entries[i])) continue;
            std::swap(entries[kept], entries[i]);
            times_[kept++] = times_[i];
        }
        entries.resize(kept);
        times_.resize(kept);
    }

    void reserve(std::size_t count) {
        times_.reserve(count);
        entries.reserve(count);
    }

    /// Equal times go by file name, then in the order that they were added.
    dump_listing in_run_order() && {
        const auto earlier = [&](std::size_t a, std::size_t b) {
            if (times_[a] != times_[b]) return times_[a] < times_[b];
            return entries[a].file != entries[b].file ? natural_less(entries[a].file, entries[b].file) : a < b;
        };
        std::size_t sorted = 1;
        while (sorted < entries.size() && earlier(sorted - 1, sorted)) ++sorted;
        if (sorted < entries.size()) {
            std::vector<std::size_t> order(entries.size());
            std::iota(order.begin(), order.end(), std::size_t{0});
            std::sort(order.begin(), order.end(), earlier);
            std::vector<dump_entry> ordered;
            ordered.reserve(entries.size());
            for (const std::size_t index : order) ordered.push_back(std::move(entries[index]));
            entries.swap(ordered);
        }
        return std::move(static_cast<dump_listing&>(*this));
    }

private:
    std::vector<std::uint64_t> times_;
};

}  // namespace assay::inline ASSAY_ABI::detail
