/// How many tensors found a partner, and the names of some that did not.
#pragma once

#include <assay/dump/detail/pairing/pairing.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class pairing_tally {
public:
    void add(const entry_pair& pair) {
        if (pair.is_whole()) {
            ++paired_;
            across_sites_ += pair.sites_differ ? 1U : 0U;
            return;
        }
        unpaired& side = sides_[pair.actual != nullptr ? 0 : 1];
        ++side.count;
        side.remember(pair.either().name);
    }

    void leave_out(std::size_t count) noexcept { left_out_ += count; }

    void absorb(const saved_fields& shard) {
        paired_ += shard.count("paired");
        across_sites_ += shard.count("paired_across_sites");
        left_out_ += shard.count("left_out");
        for (unpaired& side : sides_) {
            side.count += shard.count(side.field_name());
            for (const std::string& name : shard.texts(side.field_name() + ".names")) side.remember(name);
        }
    }

    [[nodiscard]] std::size_t paired() const noexcept { return paired_; }
    [[nodiscard]] std::size_t left_out() const noexcept { return left_out_; }
    [[nodiscard]] std::size_t larger_side() const noexcept {
        return paired_ + (std::max)(sides_[0].count, sides_[1].count);
    }
    [[nodiscard]] double share() const noexcept {
        return larger_side() == 0 ? 1 : static_cast<double>(paired_) / static_cast<double>(larger_side());
    }

    void describe(summary& totals, bool with_names) const {
        totals.fields.push_back({"paired", paired_});
        totals.fields.push_back({"paired_share", larger_side() != 0 ? value(share()) : value()});
        totals.fields.push_back({"paired_across_sites", across_sites_});
        totals.fields.push_back({"left_out", left_out_});
        annotated_text names;
        for (const unpaired& side : sides_) {
            totals.fields.push_back({side.field_name(), side.count});
            if (side.count != 0) totals.fields.push_back({side.field_name() + ".names", side.names});
            for (const std::string& name : side.names) names.lines.push_back({side.label, name});
        }
        if (with_names && !names.lines.empty()) totals.attachments.push_back({"Some unpaired names", std::move(names)});
        if (larger_side() != 0) totals.notes.push_back(sentence());
        if (across_sites_ != 0) {
            totals.notes.push_back(counted(across_sites_, "tensor") +
                                   " paired by name, direction and slot alone, since task or stream ids differ");
        }
    }

private:
    struct unpaired {
        std::string label{};
        std::size_t count = 0;
        std::vector<std::string> names{};  ///< The first few that differ.

        [[nodiscard]] std::string field_name() const { return "only_in_" + lower_case(label); }

        void remember(const std::string& name) {
            constexpr std::size_t few = 3;
            if (names.size() < few && std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
        }
    };

    [[nodiscard]] std::string sentence() const {
        std::string text =
            count_text(paired_) + " of " + counted(larger_side(), "tensor") + " paired (" + percent_text(share()) + ")";
        for (const unpaired& side : sides_) {
            if (side.count != 0) text += "; " + count_text(side.count) + " only in " + side.label;
        }
        return left_out_ != 0 ? text + "; " + count_text(left_out_) + " left out by name" : text;
    }

    std::size_t paired_ = 0;
    std::size_t across_sites_ = 0;
    std::size_t left_out_ = 0;
    std::array<unpaired, 2> sides_{{{"ACTUAL"}, {"EXPECTED"}}};
};

}  // namespace assay::inline ASSAY_ABI::detail
