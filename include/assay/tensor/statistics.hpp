/// The default metrics of a tensor pair. They run over the positions that are finite on both sides.
#pragma once

#include <assay/tensor/element.hpp>

#include <cstdint>
#include <optional>

namespace assay::inline ASSAY_ABI {

/// Of complex elements, `max`, `min` and `mean` are those of the moduli.
struct side_statistics {
    double max = 0;
    double min = 0;
    double mean = 0;
    double l2norm = 0;
};

/// All zero when `count` is.
struct error_statistics {
    std::uint64_t count = 0;  ///< The positions that the figures cover.
    side_statistics actual{};
    side_statistics expected{};
    double cosine = 0;     ///< 1 when both sides are all zeros; NaN when just one is.
    double euclidean = 0;  ///< ‖a−e‖
    double rel_l2 = 0;     ///< ‖a−e‖/‖e‖; 0 when the sides are equal.
    double max_abs_err = 0;
    double max_rel_err = 0;  ///< Leaves out e = 0.
    double within_1e_3 = 0;  ///< The share with |a−e| < 0.001·|e| or a = e.
    double within_5e_3 = 0;
    std::uint64_t expected_zeros = 0;
    element_pair worst{};  ///< The first position of the largest absolute error.
};

struct nonfinite_statistics {
    std::uint64_t actual = 0;  ///< How many NaNs and infinities each side has.
    std::uint64_t expected = 0;
    std::uint64_t both_nan = 0;
    std::uint64_t mismatched = 0;  ///< Positions where the sides disagree in kind or sign, or only one is finite.
    element_pair first_mismatch{};
};

/// The error of each row, such as a token's, over that row's own norm or a typical row's if that is larger. So a few
/// huge values do not hide the other rows, and rows near zero raise no alarm. A row is the last axes, 16 elements at
/// least.
struct row_statistics {
    std::uint64_t width = 0;  ///< 0 against a fingerprint, which knows only `scale` and `typical`.
    double scale = 0;         ///< The root mean square of a typical row's elements, to within a factor of two.
    double typical = 0;       ///< The root mean square of the rows' errors.
    double worst = 0;
    std::uint64_t worst_index = 0;  ///< Of that row.
};

struct tensor_statistics : error_statistics {
    std::uint64_t size = 0;  ///< All positions, finite or not.
    nonfinite_statistics nonfinite{};

    /// Set when EXPECTED holds a mask, such as -1e9 among attention scores: the figures of the other positions.
    std::optional<error_statistics> unmasked{};
    std::optional<row_statistics> rows{};  ///< Set when there are two rows at least.
    double median_magnitude = 0;           ///< Of a small sample of the expected values that are finite and not zero.
};

}  // namespace assay::inline ASSAY_ABI
