/// What a comparison's summary says: the first divergence, the share that paired, and reasons for doubt.
#pragma once

#include <assay/dump/rows.hpp>

#include <optional>
#include <string>
#include <tuple>

namespace assay::inline ASSAY_ABI::detail {

class dump_findings {
public:
    /// Takes the rows in the report's order. `outcome` is null for a file that could not be listed.
    void add(const row& written, const part_key& part, const pair_outcome* outcome) {
        const std::size_t index = totals_.total();
        totals_.count(written.verdict);
        if (outcome == nullptr) return;
        ++tensors_;
        paired_ += outcome->pair->is_whole() ? 1U : 0U;
        compared_ += outcome->was_compared() ? 1U : 0U;
        paired_across_sites_ += outcome->pair->sites_differ ? 1U : 0U;
        const tensor_statistics& measured = outcome->statistics;
        if (measured.count != 0 && measured.expected_zeros == measured.size && zero_references_++ == 0) {
            first_zero_reference_ = written.name;
        }
        if (written.verdict != verdict::fail) return;
        // Clocks are never compared across ranks: only the place within a rank counts.
        const precedence place{!outcome->was_compared(), part.step, outcome->order, part.rank};
        if (totals_.highlight && first_place_ <= place) return;
        first_place_ = place;
        first_row_ = index;
        totals_.highlight = {"First divergence", detailed_row(written, *outcome)};
    }

    [[nodiscard]] bool compared_nothing() const noexcept { return compared_ == 0; }
    [[nodiscard]] const summary& so_far() const noexcept { return totals_; }

    [[nodiscard]] summary conclude() const {
        summary totals = totals_;
        const auto& first = totals.highlight;
        totals.fields = {{"first_divergence", first ? value(first->row.name) : value()},
                         {"first_divergence_row", first ? value(first_row_) : value()},
                         {"tensors", tensors_},
                         {"paired", paired_},
                         {"vector_path", name_of(best_instruction_set())}};
        if (tensors_ != 0) {
            totals.notes.push_back(count_text(paired_) + " of " + counted(tensors_, "tensor") + " paired (" +
                                   percent_text(static_cast<double>(paired_) / static_cast<double>(tensors_)) + ")");
        }
        if (paired_across_sites_ != 0) {
            totals.notes.push_back(counted(paired_across_sites_, "tensor") +
                                   " paired by name, direction and slot alone, since task or stream ids differ");
        }
        if (zero_references_ != 0) {
            totals.warnings.push_back("the reference is all zeros in " + counted(zero_references_, "tensor") +
                                      ", first in " + first_zero_reference_);
        }
        return totals;
    }

private:
    /// The least is the first divergence: unpaired or not, step, place in its rank, rank.
    using precedence = std::tuple<bool, std::optional<std::int64_t>, std::size_t, std::optional<std::int64_t>>;

    summary totals_;
    precedence first_place_;
    std::size_t first_row_ = 0;
    std::size_t tensors_ = 0;
    std::size_t paired_ = 0;
    std::size_t compared_ = 0;
    std::size_t paired_across_sites_ = 0;
    std::size_t zero_references_ = 0;
    std::string first_zero_reference_;
};

}  // namespace assay::inline ASSAY_ABI::detail
