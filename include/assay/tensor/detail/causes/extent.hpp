/// Causes that leave most of a tensor right: region and outliers.
#pragma once

#include <assay/tensor/detail/causes/census.hpp>

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace assay::inline ASSAY_ABI::detail::causes {

inline std::string axis_text(const index_set& indexes, std::size_t axis, std::size_t rank) {
    if (rank == 1) return indexes.text("element", "elements");
    if (axis + 1 == rank) return indexes.text("column", "columns");
    if (axis + 2 == rank) return indexes.text("row", "rows");
    return concat({indexes.text("index", "indexes"), " of axis ", std::to_string(axis)});
}

inline std::string filler_text(std::optional<double> value) {
    return value ? concat({"; actual is all ", *value == 0 ? "zero" : shortest_text(*value), " there"}) : "";
}

/// What the sample says of a region.
struct region_sample {
    bool right_outside = false;        ///< The rest holds values, and agrees as a whole.
    std::optional<double> only_value;  ///< The census's, unless the region has others.
    double visible_share = 0;          ///< Of all elements, those large enough for a fault to show in them.

    region_sample(const sampled_pair& pair, const census& found, std::span<const index_set> axes,
                  std::uint64_t restricted_axes)
        : only_value(found.only_value) {
        residual outside(pair);
        bool holds_values = false;
        double visible = 1;
        for (const sampled& each : pair.sample) {
            bool inside = true;
            std::uint64_t rest = each.position;
            for (std::size_t axis = axes.size(); axis-- > 0; rest /= axes[axis].extent()) {
                inside =
                    inside && ((restricted_axes >> axis & 1U) == 0 || axes[axis].contains(rest % axes[axis].extent()));
            }
            visible += std::abs(each.expected) > found.threshold.least ? 1 : 0;
            if (inside && only_value != each.actual) only_value.reset();
            if (inside) continue;
            outside.add(each.actual, each.expected);
            holds_values = holds_values || (each.expected != 0 && pair.is_plain(each.actual, each.expected));
        }
        right_outside = outside.is_noise() && (holds_values || pair.largest == 0);
        visible_share = visible / static_cast<double>(pair.sample.size() + 1);
    }
};

/// Whether the rows outside a region are all quiet. A fault that fades from row to row has no region, though some of
/// its rows are within the limit.
inline bool stands_apart(const sampled_pair& pair, std::span<const index_set> axes, std::uint64_t restricted_axes,
                         double covered) {
    const std::uint64_t width = axes.back().extent();
    const auto is_inside = [&](std::uint64_t row) {
        for (std::size_t axis = axes.size() - 1; axis-- > 0; row /= axes[axis].extent()) {
            if ((restricted_axes >> axis & 1U) != 0 && !axes[axis].contains(row % axes[axis].extent())) return false;
        }
        return true;
    };
    if (axes.size() < 2 || width < 8 || (restricted_axes & ~(std::uint64_t{1} << (axes.size() - 1))) == 0 ||
        !pair.all_plain())
        return true;
    std::map<int, std::uint64_t> rows_by_error;  // By the exponent of its square.
    std::uint64_t rows = 0;
    double worst = 0;
    double squares = 0;
    scan(pair.failed.actual, pair.failed.expected, 0, [&](const tensor_block<double>& next) {
        for (std::size_t done = 0, count = 0; done < next.size(); done += count) {
            const std::uint64_t place = (next.offset + done) % width;
            count = static_cast<std::size_t>(smaller<std::uint64_t>(width - place, next.size() - done));
            if (is_inside((next.offset + done) / width)) continue;
            squares += misfit_of(part_of(next, done, count), {.unit = pair.unit}).squares;
            if (place + count != width) continue;
            ++rows;
            ++rows_by_error[squares == 0 ? -2000 : std::ilogb(squares)];
            worst = larger(worst, std::exchange(squares, 0));
        }
        return true;
    });
    if (rows == 0) return true;
    auto median = rows_by_error.begin();
    for (std::uint64_t below = median->second; 2 * below < rows; below += median->second) ++median;
    const double inside =
        std::pow(pair.failed.statistics.euclidean * pair.unit, 2) / covered * static_cast<double>(width);
    // In squares: a row outside has a fifth of the error inside, or a fiftieth of it and five times its neighbours'.
    return worst <= inside / 25 && (worst <= inside / 2500 || worst <= 25 * std::ldexp(2.0, median->first));
}

/// A region that is a choice of indexes along each of `axes`.
inline std::optional<diagnosis> box(const sampled_pair& pair, const census& found, std::span<index_set> axes) {
    const auto size = static_cast<double>(pair.failed.expected.size());
    const auto wrong = static_cast<double>(found.wrong);
    std::array<double, most_axes> evidence{};
    double volume = 1;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        evidence[axis] = axes[axis].settle(found.wrong);
        volume *= static_cast<double>(axes[axis].size());
    }
    // A block that is wrong throughout needs little evidence; one with holes must be far from chance.
    const double least_evidence = volume == wrong && found.wrong >= 3 ? 0 : 8;
    std::uint64_t restricted_axes = 0;
    double covered = size;
    std::string where;
    bool plural = false;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (evidence[axis] <= least_evidence) continue;
        restricted_axes |= std::uint64_t{1} << axis;
        covered *= static_cast<double>(axes[axis].size()) / static_cast<double>(axes[axis].extent());
        const std::string part = axis_text(axes[axis], axis, axes.size());
        plural = axes[axis].size() > 1 && !part.starts_with("every");
        where = where.empty() ? part : concat({part, " in ", where});
    }
    if (restricted_axes == 0) return std::nullopt;
    const region_sample seen(pair, found, axes, restricted_axes);
    // Many faults spare a row or two, so most of a tensor is a region only if it was never written.
    constexpr double widest_share = 0.8;
    constexpr double least_density = 0.15;
    if (!seen.right_outside || (covered > widest_share * size && !seen.only_value) ||
        wrong < least_density * covered * seen.visible_share || !stands_apart(pair, axes, restricted_axes, covered)) {
        return std::nullopt;
    }
    return diagnosis{"region", concat({"only ", where, plural ? " are wrong" : " is wrong",
                                       axes.size() < found.axes.size() ? ", counting in row-major order" : "",
                                       filler_text(seen.only_value)})};
}

inline std::optional<diagnosis> region(const sampled_pair& pair, census& found) {
    if (found.wrong == 0) return std::nullopt;
    if (auto along_axes = box(pair, found, found.axes)) return along_axes;
    return found.axes.size() > 1 ? box(pair, found, {&found.positions, 1}) : std::nullopt;
}

/// A mask that was left out, is out of place, or has another value.
inline std::optional<diagnosis> wrong_mask(const sampled_pair& pair, const census& found) {
    const tensor_statistics& measured = pair.failed.statistics;
    if (!measured.unmasked || found.wrong_masks != found.wrong || found.wrong < many_elements ||
        measured.unmasked->rel_l2 > pair.failed.noise) {
        return std::nullopt;
    }
    return diagnosis{"region",
                     concat({"only masked positions are wrong, ", count_text(found.wrong), " of ",
                             count_text(measured.count - measured.unmasked->count), filler_text(found.only_value)})};
}

inline std::optional<diagnosis> outliers(const sampled_pair& pair, const census& found) {
    const error_statistics& unmasked = beside_mask(pair.failed.statistics);
    const std::uint64_t size = pair.failed.expected.size();
    const bool few = found.wrong <= size / 20 || (found.wrong == 1 && (size >= 8 || found.right_worst == 0));
    // A sparse tensor can be wrong throughout in few elements.
    const std::uint64_t spoilt = found.wrong - found.stray - found.wrong_masks;
    if (spoilt > larger<std::uint64_t>(1, (unmasked.count - unmasked.expected_zeros) / 4)) return std::nullopt;
    // Plain noise also has a tail, but not one that stands apart from the rest.
    const double whole = unmasked.euclidean * pair.unit;
    const double typical = std::sqrt((whole * whole - found.right_squares) / static_cast<double>(found.wrong));
    const bool apart = typical >= 3 * found.right_worst * pair.unit || pair.failed.statistics.unmasked;
    if (!few || !apart || std::sqrt(found.right_squares) > pair.failed.noise * unmasked.expected.l2norm * pair.unit)
        return std::nullopt;
    std::string text = concat({counted(found.wrong, "element"), " of ", count_text(size),
                               found.wrong == 1 ? " is wrong, at " : " are wrong, at "});
    for (std::size_t i = 0; i < smaller<std::uint64_t>(found.wrong, found.first_wrong.size()); ++i) {
        text +=
            concat({i == 0 ? "" : ", ", extents_text(index_at(found.first_wrong[i], pair.failed.expected.shape()))});
    }
    if (found.wrong > found.first_wrong.size()) text += ", ...";
    if (found.wrong > 1 && found.lost + found.stray == found.wrong) text += "; each is zero on one side";
    return diagnosis{"outliers", std::move(text)};
}

inline std::optional<diagnosis> region_or_outliers(const sampled_pair& pair) {
    const auto threshold = pair.failed.expected.size() < 2 ? std::nullopt : threshold_of_wrong(pair);
    if (!threshold) return std::nullopt;
    census gross(pair, threshold->flat());
    if (auto found = region(pair, gross)) return found;
    // Under heavy tails most of a region is far smaller than the largest value, and only a closer look shows it.
    constexpr double gaussian_peak = 6;
    if (pair.largest > gaussian_peak * expected_rms(pair) && threshold->least < threshold->most) {
        census fine(pair, *threshold);
        if (auto found = region(pair, fine)) return found;
    }
    if (gross.wrong == 0 || pair.failed.statistics.nonfinite.mismatched != 0) return std::nullopt;
    if (auto found = wrong_mask(pair, gross)) return found;
    return outliers(pair, gross);
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
