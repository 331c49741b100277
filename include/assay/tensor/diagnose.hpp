/// Finds the cause of a failed pair.
#pragma once

#include <assay/tensor/diagnosis.hpp>

namespace assay::inline ASSAY_ABI {

/// Nothing when no known pattern explains the error.
inline std::optional<diagnosis> diagnose(const failed_pair& pair) {
    if (pair.statistics.nonfinite.mismatched == 0) return std::nullopt;
    return diagnosis{"nonfinite",
                     "actual has " + detail::counted(pair.statistics.nonfinite.actual, "non-finite value")};
}

}  // namespace assay::inline ASSAY_ABI
