/// The record that each stage makes of one pair of a dump.
#pragma once

#include <assay/core/report.hpp>
#include <assay/dump/detail/lineup/lineup_note.hpp>
#include <assay/dump/detail/pairing/entry_pair.hpp>
#include <assay/dump/detail/recorded/recorded_pair.hpp>
#include <assay/tensor/detail/stages.hpp>

#include <string>
#include <variant>

namespace assay::inline ASSAY_ABI::detail {

/// Of a pair that is known by its statistics alone, on one side at least.
struct measured_records {
    pair_context context{};
    recorded_pair records{};
};

/// Of a tensor without a partner.
struct lone_tensor {
    recorded_pair records{};
};

/// Of a pair that could not be read, or else is "not compared": it may differ, and assay cannot tell.
struct unmeasured {
    bool is_error = false;
    std::string reason{};
    recorded_pair records{};
};

using pair_measurement = std::variant<lone_tensor, measured_values, measured_records, unmeasured>;

struct pair_verdict {
    assay::verdict verdict = assay::verdict::pass;
    detail::ruling ruling{};         ///< Of a pair that was not compared, only the reason is set.
    std::string remark{};            ///< Why a pair that differs did not fail.
    bool is_by_lineup = false;       ///< It failed for how it lines up, and its values would have passed.
    bool has_rows_left_out = false;  ///< For a near tie.
};

/// What the stages have made of a pair so far. Each sets its own member.
struct pair_result {
    entry_pair pair{};
    std::size_t order = 0;  ///< Its place in its rank and step.
    pair_measurement measured{};
    pair_verdict judged{};
    explanation explained{};
    bool is_first_to_diverge = false;  ///< In its rank and step.
    lineup_finding of_lineup{};

    /// Null unless it was measured that way.
    [[nodiscard]] const measured_values* values() const noexcept { return std::get_if<measured_values>(&measured); }
    [[nodiscard]] const measured_records* records() const noexcept { return std::get_if<measured_records>(&measured); }

    [[nodiscard]] bool was_compared() const noexcept {
        return (values() != nullptr || records() != nullptr) && judged.verdict != verdict::skip;
    }
    [[nodiscard]] bool is_not_compared() const noexcept {
        return judged.verdict == verdict::skip && !std::holds_alternative<lone_tensor>(measured);
    }
    [[nodiscard]] bool diverged() const noexcept { return judged.verdict == verdict::fail && was_compared(); }
};

}  // namespace assay::inline ASSAY_ABI::detail
