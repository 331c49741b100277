/// The recorded statistics of two tensors, and how they differ.
#pragma once

#include <assay/core/detail/float_bits.hpp>
#include <assay/dump/detail/recorded/statistic_names.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

namespace assay::inline ASSAY_ABI::detail {

/// The two sides' records. Either may be null for a tensor without a partner.
struct recorded_pair {
    const recorded_statistics* actual = nullptr;
    const recorded_statistics* expected = nullptr;
    /// Owns the one that was taken from a tensor here, and so summed in another order and precision, if one was.
    std::shared_ptr<const recorded_statistics> ours{};
};

/// |a−e|; 0 for two NaNs or two like infinities.
inline double statistic_difference(double actual, double expected) noexcept {
    return same_nonfinite(actual, expected) ? 0 : std::abs(actual - expected);
}

/// |a−e|/|e|; infinite if only `expected` is zero.
inline double relative_statistic_difference(double actual, double expected) noexcept {
    const double difference = statistic_difference(actual, expected);
    if (!is_finite(difference)) return difference;
    return difference == 0 ? 0 : expected == 0 ? infinity : difference / std::abs(expected);
}

/// Whether the checksums of one kind agree; nothing if the sides have no kind in common, or hashed other types.
inline std::optional<bool> checksums_agree(const recorded_statistics& actual, const recorded_statistics& expected) {
    if (actual.checksums.empty() || actual.type != expected.type) return std::nullopt;
    std::optional<bool> agree;
    for (const std::string_view ours : actual.checksums) {
        for (const std::string_view theirs : expected.checksums) {
            if (ours.size() == theirs.size()) agree = agree.value_or(true) && ours == theirs;
        }
    }
    return agree;
}

/// Whether there is anything to judge the pair by. Two empty tensors need no figures.
inline bool have_common_ground(const recorded_statistics& actual, const recorded_statistics& expected) {
    for (std::size_t index = 0; index < statistic_names.size(); ++index) {
        const auto which = static_cast<dump_statistic>(index);
        if (actual.figures[which] && expected.figures[which]) return true;
    }
    return checksums_agree(actual, expected).has_value() ||
           std::count(expected.shape.begin(), expected.shape.end(), 0) != 0;
}

/// The first statistic that only one dump recorded, and so goes unchecked.
inline std::optional<std::string_view> one_sided_statistic(const recorded_pair& pair) noexcept {
    for (std::size_t index = 0; index < statistic_names.size() && !pair.ours; ++index) {
        const auto which = static_cast<dump_statistic>(index);
        if (pair.actual->figures[which].has_value() != pair.expected->figures[which].has_value())
            return statistic_names[index];
    }
    return std::nullopt;
}

/// Whether the sides share no checksum, and only main statistics that are NaN or infinite.
inline bool has_nothing_finite(const recorded_pair& pair) {
    bool any_nonfinite = false;
    for (const dump_statistic which : main_statistics) {
        const std::optional<double> figure = pair.expected->figures[which];
        if (!figure || !pair.actual->figures[which]) continue;
        if (is_finite(*figure)) return false;
        any_nonfinite = true;
    }
    return any_nonfinite && !checksums_agree(*pair.actual, *pair.expected).has_value();
}

inline bool nonfinite_differs(const recorded_pair& pair) noexcept {
    for (std::size_t index = 0; index < statistic_names.size(); ++index) {
        const auto which = static_cast<dump_statistic>(index);
        const std::optional<double> actual = pair.actual->figures[which];
        const std::optional<double> expected = pair.expected->figures[which];
        if (!actual || !expected) continue;
        const double difference = statistic_difference(*actual, *expected);
        if (which >= dump_statistic::nan_count ? difference != 0 : !is_finite(difference)) return true;
    }
    return false;
}

}  // namespace assay::inline ASSAY_ABI::detail
