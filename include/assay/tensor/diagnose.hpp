/// The built-in diagnoses. docs/diagnosis.md says what each one checks.
#pragma once

#include <assay/tensor/detail/causes/order.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// The default diagnosis policy. Nothing when no known pattern explains the error.
inline std::optional<diagnosis> diagnose(const failed_pair& pair) {
    if (pair.actual.size() != pair.expected.size() || pair.expected.size() == 0) return std::nullopt;
    const nonfinite_statistics& odd = pair.statistics.nonfinite;
    const bool real = !detail::is_complex(pair.actual.type()) && !detail::is_complex(pair.expected.type());
    std::optional<diagnosis> found = real ? detail::causes::of_real_pair(pair) : detail::causes::of_complex_pair(pair);
    if (!found && (odd.mismatched != 0 || odd.both_nan == pair.expected.size())) return detail::causes::nonfinite(pair);
    return found;
}

namespace detail {

/// The first cause that one of the user's `policies` finds, else that of the built-in ones.
inline std::optional<diagnosis> find_cause(const failed_pair& pair, const std::vector<any_diagnosis>& policies) {
    for (const any_diagnosis& policy : policies) {
        if (std::optional<diagnosis> found = policy(pair)) return found;
    }
    return diagnose(pair);
}

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI
