/// The reasons to doubt a result that single tensors give. Each kind is counted, and warned of once.
#pragma once

#include <assay/dump/detail/report/summary_parts.hpp>

#include <array>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

enum class doubt {
    zero_reference,
    lone_statistic,
    not_compared,
    little_finite,
    unknown_order,
    small_elements,
    tied_rows,
    far_control,
    unused_control,
    identical_control,
    no_weights_before,
    unread_values,
    limit_by_guess,
    compared_in_part,
    on_some_ranks,
    unseen_all_reduce,
    unpaired_of_equal_size,
    near_miss,
    empty_piece
};

struct doubt_kind {
    std::string_view count_field;  ///< In the summary; empty if it has none.
    std::string_view first_field;
    std::string (*warning)(std::size_t count, const std::string& first);  ///< Empty if there is no need for one.
};

/// In the order of the enumeration.
inline constexpr std::array doubt_kinds{
    doubt_kind{"zero_references", "first_zero_reference",
               [](std::size_t count, const std::string& first) {
                   return concat({"the reference is all zeros in ", counted(count, "tensor"), ", first in ", first});
               }},
    doubt_kind{"", "first_lone_statistic",
               [](std::size_t, const std::string& first) {
                   return "statistics that only one side has are not compared, first the " + first;
               }},
    doubt_kind{"not_compared", "first_not_compared",
               [](std::size_t count, const std::string& first) {
                   return concat({count_text(count), count == 1 ? " tensor or file was" : " tensors or files were",
                                  " not compared and may differ, first ", first});
               }},
    doubt_kind{
        "little_finite", "first_little_finite",
        [](std::size_t count, const std::string& first) {
            return concat({counted(count, "tensor"), " passed with almost nothing finite to compare, first ", first});
        }},
    doubt_kind{"failed_in_unknown_order", "first_failed_in_unknown_order",
               [](std::size_t count, const std::string&) {
                   return std::string(count < 2 ? ""
                                                : "the run order is unknown, so the first divergence is a guess; start "
                                                  "each name with its place in the run");
               }},
    doubt_kind{"with_small_elements", "first_with_small_elements",
               [](std::size_t count, const std::string& first) {
                   return concat(
                       {"in ", counted(count, "tensor"),
                        ", most elements are too small beside the largest for an error in them to show, first in ",
                        first, "; --rtol judges each element"});
               }},
    doubt_kind{"with_tied_rows", "first_with_tied_rows",
               [](std::size_t count, const std::string& first) {
                   return concat({"in ", counted(count, "tensor"),
                                  ", rows that took another way at a near tie were left out, first in ", first});
               }},
    doubt_kind{"with_far_control", "first_with_far_control",
               [](std::size_t count, const std::string& first) {
                   return concat({"a control is further off than rounding explains, and raised the limit of ",
                                  counted(count, "tensor"), ", first of ", first});
               }},
    doubt_kind{"with_unused_control", "first_with_unused_control",
               [](std::size_t count, const std::string& first) {
                   return concat({"a control was of no use for ", counted(count, "tensor"), ", first for ", first});
               }},
    doubt_kind{"", "identical_control",
               [](std::size_t, const std::string& first) {
                   return concat({"the control ", first, " equals the reference, so it shows no noise"});
               }},
    doubt_kind{"without_before", "first_without_before",
               [](std::size_t count, const std::string& first) {
                   return concat({"the weights from before lack, or are unrelated to, ", counted(count, "tensor"),
                                  ", first ", first, "; those are judged by their values"});
               }},
    doubt_kind{"unread_value_files", "first_unread_value_file",
               [](std::size_t count, const std::string& first) {
                   return concat({"statistics stand in for ", counted(count, "file"),
                                  " of values that the dump names and lacks, first ", first});
               }},
    doubt_kind{"passed_in_unknown_order", "first_passed_in_unknown_order",
               [](std::size_t count, const std::string& first) {
                   return concat({"the run order is unknown, and ", counted(count, "tensor"),
                                  " passed only by the error of one whose name sorts earlier, first ", first});
               }},
    doubt_kind{"compared_in_part", "first_compared_in_part",
               [](std::size_t count, const std::string& first) {
                   return concat({"padding was left out of ", counted(count, "tensor"), ", first of ", first});
               }},
    doubt_kind{"on_some_ranks", "first_on_some_ranks",
               [](std::size_t count, const std::string& first) {
                   return concat({"some ranks lack ", counted(count, "tensor"), ", first ", first});
               }},
    doubt_kind{"without_all_reduce", "first_without_all_reduce",
               [](std::size_t count, const std::string& first) {
                   return concat({counted(count, "tensor"),
                                  " passed as partial sums whose all-reduce was not captured, first ", first});
               }},
    doubt_kind{"unpaired_of_equal_size", "first_unpaired_of_equal_size",
               [](std::size_t count, const std::string& first) {
                   return concat({"in place of ", counted(count, "tensor"),
                                  " without a partner, ACTUAL has other values of that size, first of ", first});
               }},
    doubt_kind{"near_misses", "first_near_miss",
               [](std::size_t count, const std::string& first) {
                   return concat({"only a near miss was found for ", counted(count, "tensor"), ", first for ", first,
                                  "; that is usual where ops are fused, but may be a fault that spreads no further"});
               }},
    doubt_kind{"with_empty_piece", "first_with_empty_piece",
               [](std::size_t count, const std::string& first) {
                   return concat({"a rank's piece is empty in ", counted(count, "tensor"), ", first in ", first});
               }},
};

class doubt_tally {
public:
    /// `where` names the tensor, or the first of `count`.
    void add(doubt kind, std::string_view where, std::size_t count = 1) {
        tally& of_kind = tallies_[static_cast<std::size_t>(kind)];
        if (of_kind.count == 0) of_kind.first = where;
        of_kind.count += count;
    }

    [[nodiscard]] std::size_t count(doubt kind) const noexcept {
        return tallies_[static_cast<std::size_t>(kind)].count;
    }

    void describe(summary& totals) const {
        for (std::size_t i = 0; i < doubt_kinds.size(); ++i) {
            const doubt_kind& kind = doubt_kinds[i];
            if (!kind.count_field.empty() && (tallies_[i].count != 0 || i <= always_listed))
                totals.fields.push_back({std::string(kind.count_field), tallies_[i].count});
            if (tallies_[i].count == 0) continue;
            totals.fields.push_back({std::string(kind.first_field), tallies_[i].first});
            std::string warning = kind.warning(tallies_[i].count, tallies_[i].first);
            if (!warning.empty()) totals.warnings.push_back(std::move(warning));
        }
    }

private:
    static constexpr auto always_listed =
        static_cast<std::size_t>(doubt::not_compared);  // Later ones only if they arose.

    struct tally {
        std::size_t count = 0;
        std::string first;
    };

    std::array<tally, doubt_kinds.size()> tallies_;
};

}  // namespace assay::inline ASSAY_ABI::detail
