/// Each rank's first failure. The earliest of them is the first divergence.
#pragma once

#include <assay/dump/detail/report/summary_parts.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// They sort with the earliest first. Clocks are never compared across ranks: only the place within a rank counts.
struct failure_place {
    bool unpaired = false;  ///< A tensor without a partner comes after any pair that failed.
    part_number step{};
    std::int64_t order = 0;
    part_number rank{};
    std::string name{};
    bool is_error = false;  ///< It could not be judged, and comes after any failure.

    /// What belongs to no step, such as a file beside the steps' folders, comes after them.
    friend bool operator<(const failure_place& a, const failure_place& b) noexcept {
        const auto key = [](const failure_place& place) {
            return std::tuple(place.is_error, place.unpaired, !place.step, place.step, !place.rank, place.order,
                              place.rank, std::string_view(place.name));
        };
        return key(a) < key(b);
    }
};

class first_failures {
public:
    [[nodiscard]] bool would_lead(const failure_place& place) const { return !leader_ || place < *leader_; }

    /// Returns whether it is the first divergence so far.
    bool add(const failure_place& place) {
        add_to_rank(place);
        if (!would_lead(place)) return false;
        leader_ = place;
        return true;
    }

    /// An error is no divergence, but its rank must not look healthy. `order` is 0 for a file that could not be listed.
    void add_error(const part_key& part, std::int64_t order, const std::string& name) {
        if (part.rank) add_to_rank({true, part.step, order, part.rank, name, true});
    }

    void describe(summary& totals, bool has_several_ranks) const {
        std::vector<failure_place> places;
        places.reserve(by_rank_.size());
        for (const auto& [rank, place] : by_rank_) places.push_back(place);
        std::sort(places.begin(), places.end());
        add_list_field(totals, "first_failures.name", places, &failure_place::name);
        add_list_field(totals, "first_failures.rank", places, &failure_place::rank);
        add_list_field(totals, "first_failures.step", places, &failure_place::step);
        if (has_several_ranks) attach_lines(totals, "First failure of each rank", lines_of(places));
    }

private:
    void add_to_rank(const failure_place& place) {
        failure_place& of_rank = by_rank_.try_emplace(place.rank, place).first->second;
        if (place < of_rank) of_rank = place;
    }

    /// Ranks that failed at the same tensor share a line, so the rank that failed before the rest stands out.
    static std::vector<annotated_line> lines_of(const std::vector<failure_place>& places) {
        const auto text_of = [](const failure_place& place) {
            return (place.is_error ? "error: " : "") + place.name + place_text({}, place.step);
        };
        std::map<std::string, std::set<std::int64_t>> ranks_by_text;
        for (const failure_place& place : places) {
            if (place.rank) ranks_by_text[text_of(place)].insert(*place.rank);
        }
        std::vector<annotated_line> lines;
        for (const failure_place& place : places) {
            if (const auto group = ranks_by_text.extract(text_of(place)))
                lines.push_back({numbers_text("rank", group.mapped()), group.key()});
        }
        return lines;
    }

    std::map<part_number, failure_place> by_rank_;
    std::optional<failure_place> leader_;
};

}  // namespace assay::inline ASSAY_ABI::detail
