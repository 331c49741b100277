/// Chooses, in constant memory, the few rows that a short report shows.
#pragma once

#include <assay/core/report.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class short_list {
public:
    explicit short_list(std::size_t capacity) noexcept : capacity_(capacity) {}

    void add(const row& next) {
        auto& kept = by_verdict_[static_cast<std::size_t>(next.verdict)];
        if (kept.size() < capacity_) kept.emplace_back(seen_, next);
        ++seen_;
    }

    [[nodiscard]] std::size_t seen() const noexcept { return seen_; }

    /// At most `count` rows, in the report's order. If not all rows fit, errors and failures share the room;
    /// skipped and passed rows get it only when there are none of those.
    [[nodiscard]] std::vector<const row*> choose(std::size_t count) const {
        std::vector<const numbered_row*> chosen;
        const auto take = [&](verdict first, verdict second) {
            for (std::size_t i = 0; i < (std::max)(rows(first).size(), rows(second).size()); ++i) {
                for (const verdict kind : {first, second}) {
                    if (i < rows(kind).size() && chosen.size() < count) chosen.push_back(&rows(kind)[i]);
                }
            }
        };
        take(verdict::error, verdict::fail);
        if (chosen.empty() || seen_ <= count) take(verdict::skip, verdict::pass);
        std::sort(chosen.begin(), chosen.end(), [](const auto* a, const auto* b) { return a->first < b->first; });
        std::vector<const row*> in_order;
        in_order.reserve(chosen.size());
        for (const numbered_row* each : chosen) in_order.push_back(&each->second);
        return in_order;
    }

private:
    using numbered_row = std::pair<std::size_t, row>;

    [[nodiscard]] const std::vector<numbered_row>& rows(verdict kind) const noexcept {
        return by_verdict_[static_cast<std::size_t>(kind)];
    }

    std::size_t capacity_;
    std::size_t seen_ = 0;
    std::array<std::vector<numbered_row>, 4> by_verdict_;
};

}  // namespace assay::inline ASSAY_ABI::detail
