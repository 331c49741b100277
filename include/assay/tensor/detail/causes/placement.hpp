/// Causes that keep the values and move them: layout and shift.
#pragma once

#include <assay/tensor/detail/causes/sampled_pair.hpp>
#include <assay/tensor/detail/source/reordered_source.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// A cheap first test of a guess that values have moved: it looks up a few wrong elements at the places where the
/// guess says that they came from.
class origin_probe {
public:
    using origin_function = function_ref<std::optional<std::uint64_t>(std::uint64_t)>;

    explicit origin_probe(const sampled_pair& pair)
        : pair_(pair),
          expected_(pair.failed.expected),
          // Going back and forth in a stream is too slow, so only its start is consulted.
          reachable_(data_of(pair.failed.expected).source->is_sequential() ? scan_reach : pair.failed.expected.size()) {
        const bool reshaped = pair.failed.actual.shape() != pair.failed.expected.shape();
        std::vector<const sampled*> wrong;
        for (const sampled& each : pair.sample) {
            if (reshaped || !pair.agree(each.actual, each.expected)) wrong.push_back(&each);
        }
        const std::size_t step = reachable_ < pair.failed.expected.size() ? 1 : wrong.size() / most_probes + 1;
        for (std::size_t i = 0; i < wrong.size() && probe_count_ < most_probes; i += step)
            probes_[probe_count_++] = wrong[i];
        if (reachable_ == scan_reach || reachable_ <= scan_reach / 16) expected_.read(0, 1, scan_reach);
    }

    /// True when no probe contradicts the guess, and a fair share bears it out. A full check reads both tensors,
    /// so at most a dozen guesses are admitted.
    bool admits(origin_function origin_of) {
        std::size_t found = 0;
        for (std::size_t i = 0; i < probe_count_ && checks_left_ != 0; ++i) {
            const std::optional<std::uint64_t> origin = origin_of(probes_[i]->position);
            if (!origin || *origin >= reachable_) continue;
            if (!pair_.agree(probes_[i]->actual, expected_.read(*origin, 1, 0)[0])) return false;
            ++found;
        }
        if (found == 0 || 3 * found < probe_count_) return false;
        --checks_left_;
        return true;
    }

private:
    static constexpr std::size_t most_probes = 24;

    const sampled_pair& pair_;
    value_reader expected_;
    std::uint64_t reachable_;
    std::array<const sampled*, most_probes> probes_{};
    std::size_t probe_count_ = 0;
    std::size_t checks_left_ = 12;
};

/// Whether actual, in row-major order, is expected's data walked with this shape and these strides.
inline bool is_walk(const sampled_pair& pair, origin_probe& probe, const extents& shape, const extents& strides) {
    const auto origin_of = [&](std::uint64_t position) {
        return std::optional(static_cast<std::uint64_t>(offset_of(index_at(position, shape), strides)));
    };
    if (!probe.admits(origin_of)) return false;
    const tensor& expected = pair.failed.expected;
    tensor_data data = data_of(expected);
    if (!is_row_major(shape, strides)) {
        data.source = std::make_shared<reordered_source>(data.source, data.element_size(), shape, strides);
    }
    const tensor walked = make_tensor(std::move(data), shape);
    residual left(pair);
    scan(pair.failed.actual, walked, 0, [&](const tensor_block<double>& next) { return left.add(next); });
    return explains(pair, left);
}

/// `order[i]` is the expected axis that stands at place i.
inline std::string order_text(const extents& order) {
    extents moved;
    for (std::size_t i = 0; i < order.size(); ++i) {
        if (order[i] != static_cast<std::int64_t>(i)) moved.push_back(static_cast<std::int64_t>(i));
    }
    if (moved.size() == 2) {
        if (static_cast<std::size_t>(moved[0]) + 2 == order.size()) return "last two axes swapped";
        return concat({"axes ", std::to_string(moved[0]), " and ", std::to_string(moved[1]), " swapped"});
    }
    const std::string listed = extents_text(order);
    return concat({"axes in the order ", listed,
                   listed == "[0, 2, 3, 1]"   ? " (NHWC for NCHW)"
                   : listed == "[0, 3, 1, 2]" ? " (NCHW for NHWC)"
                                              : ""});
}

inline std::optional<diagnosis> try_order(const sampled_pair& pair, origin_probe& probe, const extents& order) {
    const extents& shape = pair.failed.expected.shape();
    const extents packed = row_major_strides(shape);
    extents permuted_shape = shape;
    extents permuted_strides = shape;
    for (std::size_t i = 0; i < order.size(); ++i) {
        permuted_shape[i] = shape[static_cast<std::size_t>(order[i])];
        permuted_strides[i] = packed[static_cast<std::size_t>(order[i])];
    }
    const bool relabelled = permuted_shape != shape && pair.failed.actual.shape() == shape;
    if (is_walk(pair, probe, permuted_shape, permuted_strides)) {
        return diagnosis{"layout", concat({"same values, ", relabelled ? "written with the " : "", order_text(order)})};
    }
    if (!relabelled) return std::nullopt;
    const extents repacked = row_major_strides(permuted_shape);
    for (std::size_t i = 0; i < order.size(); ++i) permuted_strides[static_cast<std::size_t>(order[i])] = repacked[i];
    if (!is_walk(pair, probe, shape, permuted_strides)) return std::nullopt;
    return diagnosis{"layout", concat({"same values, read as if stored with the ", order_text(order)})};
}

inline std::optional<diagnosis> layout(const sampled_pair& pair, origin_probe& probe) {
    const extents& shape = pair.failed.expected.shape();
    if (pair.failed.actual.shape() != shape && is_walk(pair, probe, shape, row_major_strides(shape))) {
        return diagnosis{"layout", "same values in the same order, under another shape"};
    }
    extents order(shape.size());
    extents long_axes;  // Axes of one element stay where they are.
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        order[axis] = static_cast<std::int64_t>(axis);
        if (shape[axis] > 1) long_axes.push_back(order[axis]);
    }
    // All orders of the last five such axes.
    constexpr std::ptrdiff_t most_permuted = 5;
    if (std::ssize(long_axes) > most_permuted) long_axes.erase(long_axes.begin(), long_axes.end() - most_permuted);
    for (extents arranged = long_axes; std::next_permutation(arranged.begin(), arranged.end());) {
        for (std::size_t i = 0; i < arranged.size(); ++i) order[static_cast<std::size_t>(long_axes[i])] = arranged[i];
        if (auto found = try_order(pair, probe, order)) return found;
    }
    return std::nullopt;
}

/// Whether values moved `lag` places on within each span of `period` elements. The places that they left may hold
/// anything.
inline bool is_shift(const sampled_pair& pair, origin_probe& probe, std::int64_t lag, std::uint64_t period) {
    const auto origin_of = [&](std::uint64_t position) -> std::optional<std::uint64_t> {
        if (position % period - static_cast<std::uint64_t>(lag) >= period) return std::nullopt;
        return position - static_cast<std::uint64_t>(lag);
    };
    if (!probe.admits(origin_of)) return false;
    residual left(pair);
    scan(pair.failed.actual, pair.failed.expected, lag, [&](const tensor_block<double>& next) {
        bool possible = true;
        for (std::size_t i = 0, run = 0; i < next.size() && possible; i += run) {
            const std::uint64_t place = (next.offset + i) % period;
            const std::uint64_t origin = place - static_cast<std::uint64_t>(lag);
            run =
                origin >= period
                    ? 1
                    : static_cast<std::size_t>(smaller<std::uint64_t>(period - larger(place, origin), next.size() - i));
            possible = origin >= period || left.add(part_of(next, i, run));
        }
        return possible;
    });
    return left.matched_values() && explains(pair, left);
}

/// The number of places by which values moved along an axis, negative towards its start; 0 if they did not.
inline std::int64_t shift_along(const sampled_pair& pair, origin_probe& probe, std::int64_t extent,
                                std::int64_t stride) {
    for (std::int64_t steps = 1; 3 * steps <= extent && steps <= 256; steps = steps < 8 ? steps + 1 : 2 * steps) {
        for (const std::int64_t moved : {steps, -steps}) {
            if (is_shift(pair, probe, moved * stride, static_cast<std::uint64_t>(extent * stride))) return moved;
        }
    }
    return 0;
}

inline diagnosis shifted(std::int64_t moved, std::string_view where) {
    const auto steps = static_cast<std::uint64_t>(std::abs(moved));
    return {"shift", concat({"same values, moved by ", steps == 1 ? "one element" : counted(steps, "element"),
                             moved > 0 ? " towards the end" : " towards the start", where})};
}

inline std::optional<diagnosis> shift(const sampled_pair& pair, origin_probe& probe) {
    const extents& shape = pair.failed.expected.shape();
    const extents strides = row_major_strides(shape);
    const auto size = static_cast<std::int64_t>(pair.failed.expected.size());
    constexpr std::int64_t fewest_elements = 6;
    if (size < fewest_elements) return std::nullopt;
    if (const std::int64_t moved = shift_along(pair, probe, size, 1)) return shifted(moved, "");
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::int64_t moved = shape[axis] == size ? 0 : shift_along(pair, probe, shape[axis], strides[axis]);
        if (moved != 0) return shifted(moved, " of axis " + std::to_string(axis));
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
