/// The ways in which two shapes can hold the same values. Only those that programs choose on purpose are listed:
/// one that a bug would give, such as a reshape in place of a transposition, must not line up.
#pragma once

#include <assay/dump/detail/lineup/piece_sources.hpp>
#include <assay/tensor/detail/source/reordered_source.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// What is done to one side, in this order.
struct shape_change {
    extents view{};   ///< It is given this shape.
    extents order{};  ///< Its axes are taken in this order, if there is one.
    extents start{};  ///< It is cut to `kept` from here, if that is given.
    extents kept{};

    [[nodiscard]] tensor applied_to(const tensor& source, const extents& final_shape) const {
        tensor made = reshaped(source, view);
        if (!order.empty()) {
            const extents packed = row_major_strides(view);
            extents shape;
            extents strides;
            for (const std::int64_t axis : order) {
                shape.push_back(view[static_cast<std::size_t>(axis)]);
                strides.push_back(packed[static_cast<std::size_t>(axis)]);
            }
            const tensor_data& data = data_of(source);
            made = make_tensor(
                {data.type, std::make_shared<reordered_source>(data.source, data.element_size(), shape, strides),
                 data.stored},
                shape);
        }
        for (std::size_t axis = 0; axis < kept.size(); ++axis) {
            if (kept[axis] != view[axis]) made = sliced({&made, 1}, axis, {{0, start[axis], kept[axis]}});
        }
        return reshaped(made, final_shape);
    }

    [[nodiscard]] bool cuts() const noexcept { return !kept.empty(); }
    [[nodiscard]] std::uint64_t elements_cut() const { return cuts() ? element_count(view) - element_count(kept) : 0; }
};

struct alignment {
    shape_change actual{};
    shape_change expected{};
    extents shape{};    ///< Of both afterwards.
    std::string how{};  ///< Empty if the shapes are equal.
};

inline extents without_unit_axes(extents shape) {
    std::erase(shape, 1);
    return shape;
}

/// Whether `coarse` is the axes of `fine`, taken in `order`, with some neighbours merged. Merged axes, and axes of
/// one length, must keep their order: the shapes would not show if a program had mixed those up.
inline bool is_merging_of(const extents& coarse, const extents& fine, const extents& order) {
    const auto length = [&](std::size_t i) { return fine[static_cast<std::size_t>(order[i])]; };
    std::size_t group = 0;
    std::int64_t merged = 1;
    for (std::size_t i = 0; i < order.size(); ++i) {
        if (group == coarse.size() || (merged != 1 && order[i] < order[i - 1])) return false;
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            if (length(earlier) == length(i) && order[earlier] > order[i]) return false;
        }
        merged *= length(i);
        if (merged != coarse[group]) continue;
        merged = 1;
        ++group;
    }
    return group == coarse.size();
}

/// Whether both are one finer shape with other axes merged, as [B * S, H, D] and [B, S, H * D] are.
inline bool have_common_axes(const extents& a, const extents& b) {
    extents strides = row_major_strides(a);
    for (const std::int64_t stride : row_major_strides(b)) strides.push_back(stride);
    std::sort(strides.begin(), strides.end());
    return std::adjacent_find(strides.begin(), strides.end(),
                              [](std::int64_t less, std::int64_t more) { return more % less != 0; }) == strides.end();
}

inline alignment reordering(const extents& actual, const extents& expected, const extents& order, bool of_actual) {
    const extents fine = without_unit_axes(of_actual ? actual : expected);
    shape_change change{fine, order};
    for (std::size_t i = 0; i < order.size() && !of_actual; ++i) {
        change.view[i] = fine[static_cast<std::size_t>(order[i])];
        change.order[static_cast<std::size_t>(order[i])] = static_cast<std::int64_t>(i);
    }
    std::string how = concat({extents_text(actual), change.view == actual ? "" : " as " + extents_text(change.view),
                              " with its axes in the order ", extents_text(change.order)});
    return {std::move(change), {expected}, expected, std::move(how)};
}

/// For shapes of one size.
inline std::vector<alignment> rearrangements(const extents& actual, const extents& expected) {
    const alignment reshaping{{actual}, {expected}, expected, "reshaped from " + extents_text(actual)};
    const bool actual_is_finer = without_unit_axes(actual).size() >= without_unit_axes(expected).size();
    const extents fine = without_unit_axes(actual_is_finer ? actual : expected);
    const extents coarse = without_unit_axes(actual_is_finer ? expected : actual);
    extents order(fine.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<alignment> found;
    if (is_merging_of(coarse, fine, order)) found.push_back(reshaping);
    constexpr std::size_t most_reordered_axes = 6;
    while (fine.size() <= most_reordered_axes && std::next_permutation(order.begin(), order.end())) {
        if (is_merging_of(coarse, fine, order)) found.push_back(reordering(actual, expected, order, actual_is_finer));
    }
    if (found.empty() && have_common_axes(fine, coarse)) found.push_back(reshaping);
    return found;
}

/// The ways to cut `padded` to `kept`, which has as many axes: each at its end, or at its start.
inline std::vector<shape_change> cuts_to(const extents& padded, const extents& kept) {
    std::vector<shape_change> found{{padded, {}, extents(padded.size()), kept}};
    constexpr std::size_t most_cuts = 8;
    for (std::size_t axis = 0; axis < padded.size(); ++axis) {
        if (padded[axis] == kept[axis]) continue;
        if (padded[axis] < kept[axis] || found.size() == most_cuts) return {};
        for (std::size_t i = 0, count = found.size(); i < count; ++i) {
            shape_change from_end = found[i];
            from_end.start[axis] = padded[axis] - kept[axis];
            found.push_back(std::move(from_end));
        }
    }
    return found;
}

/// "ACTUAL cut to [:, 0:9] of [2, 16], which leaves out 14 elements (43.8%)"
inline std::string cut_text(std::string_view side, const shape_change& cut) {
    std::vector<std::string> ranges;
    for (std::size_t axis = 0; axis < cut.kept.size(); ++axis) {
        const std::int64_t start = cut.start[axis];
        ranges.push_back(cut.kept[axis] == cut.view[axis]
                             ? ":"
                             : concat({std::to_string(start), ":", std::to_string(start + cut.kept[axis])}));
    }
    const double share = static_cast<double>(cut.elements_cut()) / static_cast<double>(element_count(cut.view));
    return concat({side, " cut to [", join(ranges, ", "), "] of ", extents_text(cut.view), ", which leaves out ",
                   counted(cut.elements_cut(), "element"), " (", percent_text(share), ")"});
}

/// For shapes of which one is larger.
inline std::vector<alignment> unpaddings(const extents& actual, const extents& expected) {
    const bool cuts_actual = element_count(actual) > element_count(expected);
    const auto with_rank = [](extents shape, std::size_t rank) {
        while (shape.size() < rank) shape.insert(shape.begin(), 1);
        return shape;
    };
    const extents padded = with_rank(cuts_actual ? actual : expected, larger(actual.size(), expected.size()));
    const extents kept = with_rank(cuts_actual ? expected : actual, padded.size());
    std::vector<shape_change> cuts = cuts_to(padded, kept);
    if (cuts.empty() && without_unit_axes(padded).size() == without_unit_axes(kept).size())
        cuts = cuts_to(without_unit_axes(padded), without_unit_axes(kept));
    std::vector<alignment> found;
    found.reserve(cuts.size());
    for (const shape_change& cut : cuts) {
        found.push_back(cuts_actual ? alignment{cut, {expected}, expected, cut_text("ACTUAL", cut)}
                                    : alignment{{actual}, cut, cut.kept, cut_text("EXPECTED", cut)});
    }
    return found;
}

/// The plainest first.
inline std::vector<alignment> alignments_of(const extents& actual, const extents& expected) {
    if (actual == expected) return {{{actual}, {expected}, expected}};
    if (element_count(actual) == 0 || element_count(expected) == 0) return {};
    return element_count(actual) == element_count(expected) ? rearrangements(actual, expected)
                                                            : unpaddings(actual, expected);
}

}  // namespace assay::inline ASSAY_ABI::detail
