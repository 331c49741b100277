/// Chooses, in constant memory, the few rows that a short report shows.
#pragma once

#include <assay/core/report.hpp>

#include <array>
#include <cstddef>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class short_list {
public:
    /// It keeps the first `capacity` rows of each verdict.
    explicit short_list(std::size_t capacity) noexcept : capacity_(capacity) {}

    void add(const row& next) {
        ++seen_;
        if (kept_[index_of(next.verdict)] == capacity_) return;
        ++kept_[index_of(next.verdict)];
        rows_.push_back(next);
    }

    [[nodiscard]] std::size_t seen() const noexcept { return seen_; }

    /// At most `count` rows, in the report's order. If not all rows fit, errors and failures share the room;
    /// skipped and passed rows get it only when there are none of those.
    [[nodiscard]] std::vector<const row*> choose(std::size_t count) const {
        per_verdict quota{};
        std::size_t room = count;
        const auto share_room = [&](verdict first, verdict second) {
            for (std::size_t turn = 0; turn < rows_.size(); ++turn) {
                for (const std::size_t kind : {index_of(first), index_of(second)}) {
                    if (room == 0 || quota[kind] == kept_[kind]) continue;
                    ++quota[kind];
                    --room;
                }
            }
        };
        share_room(verdict::error, verdict::fail);
        if (room == count || seen_ <= count) share_room(verdict::skip, verdict::pass);
        std::vector<const row*> chosen;
        for (const row& each : rows_) {
            if (quota[index_of(each.verdict)] == 0) continue;
            --quota[index_of(each.verdict)];
            chosen.push_back(&each);
        }
        return chosen;
    }

private:
    using per_verdict = std::array<std::size_t, 4>;

    static std::size_t index_of(verdict kind) noexcept { return static_cast<std::size_t>(kind); }

    std::size_t capacity_;
    std::size_t seen_ = 0;
    per_verdict kept_{};
    std::vector<row> rows_;
};

}  // namespace assay::inline ASSAY_ABI::detail
