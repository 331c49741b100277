/// What lining up has to say of one pair.
#pragma once

#include <assay/core/report.hpp>
#include <assay/dump/detail/report/doubts.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline bool lines_up(const dump_options& options) noexcept {
    return options.join || options.align || options.pair_by_value;
}

/// What is learnt of a pair once it has failed.
struct lineup_finding {
    std::optional<assay::diagnosis> diagnosis{};  ///< In place of the one that the values alone give.
    std::vector<std::int64_t> faulty_ranks{};
    std::string advice{};
};

struct lineup_note {
    std::string how{};                        ///< What was done to the tensors, or why one has no partner.
    double left_out = 0;                      ///< The share of the larger side's elements that was not compared.
    std::optional<assay::verdict> verdict{};  ///< In place of a pass, or of a lone tensor's verdict.
    assay::diagnosis objection{};             ///< The grounds for that verdict.
    std::vector<doubt> doubts{};              ///< For the summary, unless the pair fails.
    std::string last_agreement{};             ///< Of a pair found by value: the last one before it that passed.
    /// Set for joined tensors. It is given the rel_l2 that noise explains.
    std::function<lineup_finding(double)> blame{};

    /// Fails the pair, whatever its values.
    void object(std::string cause, std::string evidence) {
        verdict = assay::verdict::fail;
        objection = {std::move(cause), std::move(evidence)};
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
