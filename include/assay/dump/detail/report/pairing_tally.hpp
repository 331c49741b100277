/// How many tensors found a partner, and the names of some that did not.
#pragma once

#include <assay/dump/detail/pairing/entry_pair.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct unpaired_tally {
    std::string label{};
    std::size_t count = 0;
    std::vector<std::string> names{};  ///< The first few that differ.

    [[nodiscard]] std::string field_name() const { return "only_in_" + lower_case(label); }

    void remember(const std::string& name) {
        constexpr std::size_t few = 3;
        if (names.size() < few && std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    }
};

struct pairing_tally {
    std::size_t paired = 0;
    std::size_t across_sites = 0;
    std::size_t left_out = 0;
    std::size_t not_compared = 0;       ///< They count as having no partner, whether they had one or not.
    std::size_t optional_unpaired = 0;  ///< Those of them that a capture says another implementation may lack.
    std::size_t other_files = 0;        ///< Those that plainly hold no tensor.
    std::array<unpaired_tally, 2> sides{{{"ACTUAL"}, {"EXPECTED"}}};
    bool by_value = false;

    void add_not_compared(const entry_pair& pair) noexcept {
        ++not_compared;
        optional_unpaired += !pair.is_whole() && pair.either().optional && pair.either().origin ? 1U : 0U;
    }

    void add(const entry_pair& pair) {
        if (pair.is_whole()) {
            ++paired;
            across_sites += on_other_sites(*pair.actual, *pair.expected) ? 1U : 0U;
            return;
        }
        unpaired_tally& side = sides[pair.actual != nullptr ? 0 : 1];
        ++side.count;
        side.remember(pair.either().name);
    }

    /// How many could have paired. By value that is the smaller side, since fused ops leave many without a partner.
    [[nodiscard]] std::size_t pairable() const noexcept {
        const auto [fewer, more] = std::minmax(sides[0].count, sides[1].count);
        return paired + not_compared + (by_value && paired != 0 ? fewer : more);
    }
    [[nodiscard]] double share() const noexcept {
        return pairable() == 0 ? 1 : static_cast<double>(paired) / static_cast<double>(pairable());
    }

    /// Fusing ops can remove most of a healthy run's tensors, so the optional ones count only if all must pair.
    [[nodiscard]] bool reaches(double least_share) const noexcept {
        const std::size_t due = pairable() - (least_share < 1 ? (std::min)(optional_unpaired, not_compared) : 0);
        return due == 0 || static_cast<double>(paired) / static_cast<double>(due) >= least_share;
    }

    void describe(summary& totals, bool with_names) const {
        totals.fields.push_back({"paired", paired});
        totals.fields.push_back({"paired_share", pairable() != 0 ? value(share()) : value()});
        totals.fields.push_back({"paired_across_sites", across_sites});
        totals.fields.push_back({"left_out", left_out});
        totals.fields.push_back({"other_files", other_files});
        if (optional_unpaired != 0) totals.fields.push_back({"optional_unpaired", optional_unpaired});
        annotated_text names;
        for (const unpaired_tally& side : sides) {
            totals.fields.push_back({side.field_name(), side.count});
            if (side.count != 0) totals.fields.push_back({side.field_name() + ".names", side.names});
            for (const std::string& name : side.names) names.lines.push_back({side.label, name});
        }
        if (with_names && !names.lines.empty()) totals.attachments.push_back({"Some unpaired names", std::move(names)});
        if (pairable() != 0) totals.notes.push_back(sentence());
        if (across_sites != 0) {
            totals.notes.push_back(counted(across_sites, "tensor") +
                                   " paired by name, direction and slot alone, since task or stream ids differ");
        }
    }

    [[nodiscard]] std::string sentence() const {
        std::string text = concat(
            {count_text(paired), " of ", counted(pairable(), "tensor"), " paired (", percent_text(share()), ")"});
        for (const unpaired_tally& side : sides) {
            if (side.count != 0) text += "; " + count_text(side.count) + " only in " + side.label;
        }
        if (not_compared != 0) text += "; " + count_text(not_compared) + " not compared";
        if (left_out != 0) text += "; " + count_text(left_out) + " left out by name";
        return other_files != 0 ? text + "; " + counted(other_files, "other file") + " with no tensor" : text;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
