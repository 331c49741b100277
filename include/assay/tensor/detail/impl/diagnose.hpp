/// The bodies of tensor/diagnose.hpp.
#pragma once

#include <assay/tensor/detail/causes/all_causes.hpp>
#include <assay/tensor/diagnose.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI {

ASSAY_API std::optional<diagnosis> diagnose(const failed_pair& pair) {
    const nonfinite_statistics& odd = pair.statistics.nonfinite;
    const bool real = !detail::is_complex(pair.actual.type()) && !detail::is_complex(pair.expected.type());
    if (pair.actual.size() != pair.expected.size()) return real ? detail::causes::padding(pair) : std::nullopt;
    if (pair.expected.size() == 0) return std::nullopt;
    // Any rearrangement would fit.
    if (odd.both_nan == pair.expected.size()) return detail::causes::nonfinite(pair);
    std::optional<diagnosis> found = real ? detail::causes::of_real_pair(pair) : detail::causes::of_complex_pair(pair);
    if (!found && odd.mismatched != 0) return detail::causes::nonfinite(pair);
    return found;
}

}  // namespace assay::inline ASSAY_ABI
