/// The default rule: is the error more than rounding explains? docs/verdicts.md derives the figures.
#pragma once

#include <assay/tensor/detail/judge/noise_model.hpp>

namespace assay::inline ASSAY_ABI {

/// Passes a pair whose error, as a whole and at its worst element, is what the types' rounding can cause.
/// In a dump, error that passed upstream raises the limits downstream, in proportion to what was seen.
class auto_rule {
public:
    judgement judge(const tensor_statistics& measured, const pair_context& pair) {
        return model_.judge(measured, pair);
    }

private:
    detail::noise_model model_{false};
};

}  // namespace assay::inline ASSAY_ABI
