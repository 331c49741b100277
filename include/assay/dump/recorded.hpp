/// What a dump may record of a tensor in place of its values, and how far two such records may differ.
///
///     assay::recorded_statistics made{.type = assay::dtype::f16, .shape = {2, 3}};
///     made.figures.set(assay::dump_statistic::largest, 6.5);
#pragma once

#include <assay/tensor/dtype.hpp>
#include <assay/tensor/shape.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

enum class dump_statistic {
    largest,
    smallest,
    mean,
    l2norm,
    negative_count,
    positive_count,
    zero_count,
    count,
    nan_count,
    negative_inf_count,
    positive_inf_count,
};

/// A figure for each statistic that is known. NaN is a figure like any other.
class recorded_figures {
public:
    void set(dump_statistic which, double figure) {
        const auto index = static_cast<std::size_t>(which);
        if (index < main_.size()) {
            main_[index] = figure;
        } else {
            counts_.resize(static_cast<std::size_t>(dump_statistic::positive_inf_count) + 1 - main_.size());
            counts_[index - main_.size()] = figure;
        }
        known_ |= 1U << index;
    }

    [[nodiscard, gnu::always_inline]] std::optional<double> operator[](dump_statistic which) const noexcept {
        const auto index = static_cast<std::size_t>(which);
        if ((known_ >> index & 1U) == 0) return std::nullopt;
        return index < main_.size() ? main_[index] : counts_[index - main_.size()];
    }

private:
    std::array<double, 4> main_{};  // Up to l2norm.
    std::vector<double> counts_;    // Apart, since most dumps have none and a million records add up.
    unsigned known_ = 0;
};

struct recorded_statistics {
    std::optional<dtype> type{};
    extents shape{};
    recorded_figures figures{};
    std::vector<std::string> checksums{};  ///< In lower case. Those of one length are of one kind.
    int digits = 0;  ///< The significant digits that the figures were rounded to; 0 if they were not.
};

/// A statistic passes when |a−e| ≤ atol + rtol·|e| + of_larger·max(|a|, |e|), or when `rounding` is set and the
/// types' rounding explains the difference. A verdict rule chooses it by having
/// `statistic_tolerance tolerance(const pair_context&) const`; the default is that of `auto`.
struct statistic_tolerance {
    double rtol = 0;
    double atol = 0;
    double of_larger = 0;
    bool rounding = true;
    std::optional<dtype> precision{};  ///< What the values were computed in, if the rule knows better than the pair.
};

}  // namespace assay::inline ASSAY_ABI
