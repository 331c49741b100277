/// Causes that leave most of a tensor right: region and outliers.
#pragma once

#include <assay/tensor/causes/index_set.hpp>
#include <assay/tensor/causes/inquiry.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// Where the wrong elements are, and how large the error of the others is.
class census {
public:
    census(const inquiry& about, double threshold)
        : about_(about), shape_(about.pair.expected.shape()), threshold_(threshold) {
        axes.reserve(shape_.size());
        for (const std::int64_t extent : shape_) axes.emplace_back(static_cast<std::uint64_t>(extent));
    }

    void add(const block<double>& next) {
        if (about_.all_plain() && add_if_right(next)) return;
        for (std::size_t i = 0; i < next.size(); ++i) add(next.offset + i, next.actual[i], next.expected[i]);
    }

    std::vector<index_set> axes;
    std::uint64_t wrong = 0;
    std::array<std::uint64_t, 3> first_wrong{};
    std::optional<double> only_value;  ///< What every wrong element holds, if they all hold the same.
    double right_squares = 0;          ///< Of the others' errors, in the inquiry's unit.
    double right_worst = 0;

private:
    bool add_if_right(const block<double>& part) noexcept {
        const misfit found = misfit_of(part, {.unit = about_.unit});
        if (found.worst > threshold_ * about_.unit) return false;
        right_squares += found.squares;
        right_worst = larger(right_worst, found.worst / about_.unit);
        return true;
    }

    void add(std::uint64_t position, double actual, double expected) {
        if (!about_.is_plain(actual, expected)) {
            if (about_.agree(actual, expected)) return;
        } else if (const double error = std::abs(actual - expected); error <= threshold_) {
            right_squares += (error * about_.unit) * (error * about_.unit);
            right_worst = larger(right_worst, error);
            return;
        }
        if (wrong < first_wrong.size()) first_wrong[static_cast<std::size_t>(wrong)] = position;
        if (wrong++ == 0) only_value = actual;
        if (only_value != actual) only_value.reset();
        if (position >= row_end_) enter_row(position);
        axes.back().insert(position - row_start_);
    }

    void enter_row(std::uint64_t position) {
        const auto width = static_cast<std::uint64_t>(shape_.back());
        std::uint64_t row = position / width;
        row_start_ = row * width;
        row_end_ = row_start_ + width;
        for (std::size_t axis = shape_.size() - 1; axis-- > 0; row /= static_cast<std::uint64_t>(shape_[axis])) {
            axes[axis].insert(row % static_cast<std::uint64_t>(shape_[axis]));
        }
    }

    const inquiry& about_;
    const extents& shape_;
    double threshold_;
    std::uint64_t row_start_ = 0;
    std::uint64_t row_end_ = 0;
};

/// The error above which an element is wrong; nothing if too little of the sample is right for any part to be.
inline std::optional<double> threshold_of_wrong(const inquiry& about) {
    const double rms =
        telling_part(about.pair.statistics).expected.l2norm /
        std::sqrt(static_cast<double>(larger<std::uint64_t>(telling_part(about.pair.statistics).count, 1)));
    double quiet = 0;
    double squares = 0;
    for (const sampled& each : about.sample) {
        const bool plain = about.is_plain(each.actual, each.expected);
        const double error = plain ? std::abs(each.actual - each.expected) : 0;
        if (error > about.pair.noise * rms) continue;
        ++quiet;
        squares += (error * about.unit) * (error * about.unit);
    }
    constexpr double least_quiet_share = 0.15;
    if (quiet < least_quiet_share * static_cast<double>(about.sample.size())) return std::nullopt;
    if (rms == 0 || about.pair.noise == 0) return 0;
    // The limit that auto_rule would set for one element, if the quiet elements were all there is.
    const double seen = std::sqrt(squares / quiet) / about.unit / rms;
    const double peak = larger(budget_of(about.pair.context.precision()).peak, 16 * seen);
    return smaller(about.tolerance, peak * about.largest + 2 * underflow_step(about.pair.context));
}

inline std::string axis_text(const index_set& indexes, std::size_t axis, std::size_t rank) {
    if (rank == 1) return indexes.text("element", "elements");
    if (axis + 1 == rank) return indexes.text("column", "columns");
    if (axis + 2 == rank) return indexes.text("row", "rows");
    return concat({indexes.text("index", "indexes"), " of axis ", std::to_string(axis)});
}

/// Whether the sample, outside the region, holds values and agrees as a whole. Resets only_value if the region has
/// others.
inline bool is_right_outside(const inquiry& about, census& found, std::uint64_t restricted_axes) {
    const extents& shape = about.pair.expected.shape();
    residual outside(about);
    bool holds_values = false;
    for (const sampled& each : about.sample) {
        bool inside = true;
        std::uint64_t rest = each.position;
        for (std::size_t axis = shape.size(); axis-- > 0; rest /= static_cast<std::uint64_t>(shape[axis])) {
            inside = inside && ((restricted_axes >> axis & 1U) == 0 ||
                                found.axes[axis].contains(rest % static_cast<std::uint64_t>(shape[axis])));
        }
        if (inside && found.only_value != each.actual) found.only_value.reset();
        if (inside) continue;
        outside.add(each.actual, each.expected);
        holds_values = holds_values || (each.expected != 0 && about.is_plain(each.actual, each.expected));
    }
    return outside.is_noise() && (holds_values || about.largest == 0);
}

inline std::optional<diagnosis> region(const inquiry& about, census& found) {
    const extents& shape = about.pair.expected.shape();
    const auto size = static_cast<double>(about.pair.expected.size());
    std::array<double, most_axes> evidence{};
    double box = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        evidence[axis] = found.axes[axis].settle(found.wrong);
        box *= static_cast<double>(found.axes[axis].size());
    }
    // A block that is wrong throughout needs little evidence; one with holes must be far from chance.
    const double least_evidence = box == static_cast<double>(found.wrong) && found.wrong >= 3 ? 0 : 8;
    std::uint64_t restricted_axes = 0;
    double covered = size;
    std::string where;
    bool plural = false;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (evidence[axis] <= least_evidence) continue;
        restricted_axes |= std::uint64_t{1} << axis;
        covered *= static_cast<double>(found.axes[axis].size()) / static_cast<double>(shape[axis]);
        const std::string part = axis_text(found.axes[axis], axis, shape.size());
        plural = found.axes[axis].size() > 1 && !part.starts_with("every");
        where = where.empty() ? part : concat({part, " in ", where});
    }
    constexpr double widest_share = 0.8;
    constexpr double least_density = 0.15;
    if (covered > widest_share * size || static_cast<double>(found.wrong) < least_density * covered ||
        !is_right_outside(about, found, restricted_axes)) {
        return std::nullopt;
    }
    std::string text = concat({"only ", where, plural ? " are wrong" : " is wrong"});
    if (const auto value = found.only_value)
        text += concat({"; actual is all ", *value == 0 ? "zero" : shortest_text(*value), " there"});
    return diagnosis{"region", std::move(text)};
}

inline std::optional<diagnosis> outliers(const inquiry& about, const census& found) {
    const error_statistics& telling = telling_part(about.pair.statistics);
    const std::uint64_t size = about.pair.expected.size();
    const bool few = found.wrong <= size / 20 || (found.wrong == 1 && (size >= 8 || found.right_worst == 0));
    // The tail of plain noise also has a largest element, but not one that stands apart.
    const bool apart = telling.max_abs_err >= 3 * found.right_worst || about.pair.statistics.unmasked;
    if (!few || !apart || std::sqrt(found.right_squares) > about.pair.noise * telling.expected.l2norm * about.unit)
        return std::nullopt;
    std::string text = concat({counted(found.wrong, "element"), " of ", count_text(size),
                               found.wrong == 1 ? " is wrong, at " : " are wrong, at "});
    for (std::size_t i = 0; i < smaller<std::uint64_t>(found.wrong, found.first_wrong.size()); ++i) {
        text += concat({i == 0 ? "" : ", ", extents_text(index_at(found.first_wrong[i], about.pair.expected.shape()))});
    }
    if (found.wrong > found.first_wrong.size()) text += ", ...";
    return diagnosis{"outliers", std::move(text)};
}

inline std::optional<diagnosis> region_or_outliers(const inquiry& about) {
    const std::optional<double> threshold = about.pair.expected.size() < 2 ? std::nullopt : threshold_of_wrong(about);
    if (!threshold) return std::nullopt;
    census found(about, *threshold);
    scan(about.pair.actual, about.pair.expected, 0, [&](const block<double>& next) {
        found.add(next);
        return true;
    });
    if (found.wrong == 0) return std::nullopt;
    if (auto whole_region = region(about, found)) return whole_region;
    return about.pair.statistics.nonfinite.mismatched == 0 ? outliers(about, found) : std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
