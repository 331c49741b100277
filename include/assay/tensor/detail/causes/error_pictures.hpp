/// Pictures of a failed pair: where its error lies, how large it is, and which tokens have it.
#pragma once

#include <assay/core/attachment.hpp>
#include <assay/core/detail/number_text.hpp>
#include <assay/tensor/detail/measure/masks.hpp>
#include <assay/tensor/detail/measure/pass.hpp>
#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The tensor as a matrix, its last axis across, shrunk to at most 64 by 64 cells that each keep their largest error.
class error_picture_metric {
public:
    explicit error_picture_metric(const extents& shape, std::uint64_t size) {
        const auto across = std::find_if(shape.rbegin(), shape.rend(), [](std::int64_t extent) { return extent > 1; });
        width_ = across == shape.rend() ? 1 : static_cast<std::uint64_t>(*across);
        height_ = size / width_;
        columns_per_cell_ = (width_ + most_cells - 1) / most_cells;
        rows_per_cell_ = (height_ + most_cells - 1) / most_cells;
        cells_across_ = static_cast<std::size_t>((width_ + columns_per_cell_ - 1) / columns_per_cell_);
        cells_.resize(cells_across_ * static_cast<std::size_t>((height_ + rows_per_cell_ - 1) / rows_per_cell_));
    }

    template <class Work>
    void add(const tensor_block<Work>& next) noexcept {
        for (std::size_t i = 0; i < next.size();) {
            const std::uint64_t row = (next.offset + i) / width_;
            std::uint64_t column = (next.offset + i) % width_;
            double* cell =
                &cells_[static_cast<std::size_t>(row / rows_per_cell_ * cells_across_ + column / columns_per_cell_)];
            for (std::uint64_t left = columns_per_cell_ - column % columns_per_cell_;
                 i < next.size() && column < width_; left = columns_per_cell_) {
                const auto run =
                    static_cast<std::size_t>(smaller<std::uint64_t>(smaller(left, width_ - column), next.size() - i));
                *cell = larger(*cell, add_run(next, i, run));
                ++cell;
                i += run;
                column += run;
            }
        }
    }

    void merge(const error_picture_metric& later) noexcept {
        for (std::size_t i = 0; i < cells_.size(); ++i) cells_[i] = larger(cells_[i], later.cells_[i]);
        for (std::size_t i = 0; i < counts_.size(); ++i) counts_[i] += later.counts_[i];
    }

    [[nodiscard]] grid heat_map() const {
        const auto label = [](std::uint64_t count, std::string_view noun, std::uint64_t per_cell) {
            return counted(count, noun) + (per_cell > 1 ? ", " + count_text(per_cell) + " a cell" : "");
        };
        return {cells_across_,
                cells_,
                label(height_, "row", rows_per_cell_),
                label(width_, "column", columns_per_cell_),
                static_cast<std::size_t>(rows_per_cell_),
                static_cast<std::size_t>(columns_per_cell_)};
    }

    /// A bar for exact agreement, up to 16 for powers of two up to the largest error, and one for NaN and inf.
    [[nodiscard]] histogram sizes() const {
        histogram bars{{"0"}, {counts_.front()}};
        std::size_t last = counts_.size() - 2;
        while (last > 0 && counts_[last] == 0) --last;
        std::size_t first = 1;
        while (first < last && counts_[first] == 0) ++first;
        constexpr std::size_t most_bars = 16;
        const std::size_t step = last < first ? 1 : (last - first) / most_bars + 1;
        for (std::size_t at = first; at <= last; at += step) {
            const std::size_t end = smaller(at + step, last + 1);
            bars.labels.push_back("<" + rounded_text(std::ldexp(1.0, static_cast<int>(end) - 1024), 2));
            bars.counts.push_back(0);
            for (std::size_t i = at; i < end; ++i) bars.counts.back() += counts_[i];
        }
        if (counts_.back() != 0) {
            bars.labels.emplace_back("NaN, inf");
            bars.counts.push_back(counts_.back());
        }
        return bars;
    }

private:
    static constexpr std::uint64_t most_cells = 64;

    /// Counts the errors of a run by their binary exponent, and returns the largest.
    template <class Work>
    double add_run(const tensor_block<Work>& next, std::size_t first, std::size_t count) noexcept {
        std::uint64_t largest = 0;
        for (std::size_t i = first; i < first + count; ++i) {
            std::uint64_t bits = magnitude_bits(distance(next.actual[i], next.expected[i]));
            if (bits >= infinity_bits) bits = same_nonfinite(next.actual[i], next.expected[i]) ? 0 : infinity_bits;
            ++counts_[static_cast<std::size_t>(bits >> 52U) + (bits != 0 ? 1U : 0U)];
            largest = larger(largest, bits);
        }
        return std::bit_cast<double>(largest);
    }

    std::uint64_t width_;
    std::uint64_t height_;
    std::uint64_t columns_per_cell_;
    std::uint64_t rows_per_cell_;
    std::size_t cells_across_;
    std::vector<double> cells_;
    std::array<std::int64_t, 2049> counts_{};  // Zero, then by exponent, then non-finite.
};

/// The rel_l2 at each index of one axis, over all the other axes. Masks that agree are left out.
class axis_error_metric {
public:
    /// `stride` is the axis' own, in elements.
    axis_error_metric(std::uint64_t extent, std::uint64_t stride, const tensor_statistics& measured)
        : measured_(&measured),
          extent_(extent),
          stride_(stride),
          indexes_per_sum_((extent + most_sums - 1) / most_sums),
          magnitude_(larger(largest_magnitude(beside_mask(measured).expected), 1e-100)),
          sums_(static_cast<std::size_t>((extent + indexes_per_sum_ - 1) / indexes_per_sum_)) {}

    void add(const tensor_block<double>& next) noexcept {
        for (std::size_t i = 0; i < next.size();) {
            const std::uint64_t position = next.offset + i;
            squares& sum = sums_[static_cast<std::size_t>(position / stride_ % extent_ / indexes_per_sum_)];
            const auto end =
                static_cast<std::size_t>(smaller<std::uint64_t>(i + stride_ - position % stride_, next.size()));
            for (; i < end; ++i) add_pair(sum, next.actual[i], next.expected[i]);
        }
    }

    void merge(const axis_error_metric& later) noexcept {
        for (std::size_t i = 0; i < sums_.size(); ++i) {
            sums_[i].error += later.sums_[i].error;
            sums_[i].expected += later.sums_[i].expected;
            sums_[i].has_mismatch = sums_[i].has_mismatch || later.sums_[i].has_mismatch;
        }
    }

    /// A bar that stands for several indexes shows the worst of them.
    [[nodiscard]] grid bars(std::string label) const {
        const std::size_t sums_per_bar = (sums_.size() + most_bars - 1) / most_bars;
        std::vector<double> errors((sums_.size() + sums_per_bar - 1) / sums_per_bar);
        for (std::size_t i = 0; i < sums_.size(); ++i)
            errors[i / sums_per_bar] = larger(errors[i / sums_per_bar], sums_[i].rel_l2());
        const std::size_t per_bar = sums_per_bar * static_cast<std::size_t>(indexes_per_sum_);
        if (per_bar > 1) label += ", " + count_text(per_bar) + " a bar";
        return {errors.size(), errors, "", std::move(label), 1, per_bar};
    }

private:
    static constexpr std::uint64_t most_sums = 8192;
    static constexpr std::size_t most_bars = 128;

    struct squares {
        double error = 0;
        double expected = 0;
        bool has_mismatch = false;  ///< In NaN or inf.

        [[nodiscard]] double rel_l2() const noexcept {
            if (has_mismatch || (error != 0 && expected == 0)) return infinity;
            return error == 0 ? 0 : std::sqrt(error / expected);
        }
    };

    void add_pair(squares& sum, double actual, double expected) const noexcept {
        if (!is_finite(actual) || !is_finite(expected)) {
            sum.has_mismatch = sum.has_mismatch || !same_nonfinite(actual, expected);
        } else if (actual != expected || !is_mask(*measured_, expected)) {
            const double reference = expected / magnitude_;
            const double difference = actual / magnitude_ - reference;
            sum.error += difference * difference;
            sum.expected += reference * reference;
        }
    }

    const tensor_statistics* measured_;
    std::uint64_t extent_;
    std::uint64_t stride_;
    std::uint64_t indexes_per_sum_;
    double magnitude_;  // Values are divided by it, so that their squares stay in range.
    std::vector<squares> sums_;
};

/// None when the shapes differ, or the tensors have a single element. Axes of extent 1 are passed over. In a model's
/// activations, the last axis but one holds the tokens.
inline std::vector<attachment> error_pictures(const failed_pair& pair) {
    const extents& shape = pair.expected.shape();
    if (pair.actual.shape() != shape || pair.expected.size() < 2) return {};
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] > 1) axes.push_back(axis);
    }
    const auto extent_of = [&](std::size_t axis) { return static_cast<std::uint64_t>(shape[axis]); };
    const bool has_rows = axes.size() > 1;
    const std::size_t token_axis = has_rows ? axes[axes.size() - 2] : 0;

    std::vector<erased_metric> metrics{erased_metric::of(error_picture_metric(shape, pair.expected.size()))};
    if (has_rows) {
        metrics.push_back(
            erased_metric::of(axis_error_metric(extent_of(token_axis), extent_of(axes.back()), pair.statistics)));
    }
    run_pass(pair.actual, pair.expected, metrics, {});

    const auto& by_place = metrics[0].as<error_picture_metric>();
    std::vector<attachment> pictures{{"Largest absolute error, by place", by_place.heat_map()},
                                     {"Elements by absolute error", by_place.sizes()}};
    if (axes.size() > 2) {
        pictures.front().title += concat({"; axes ", std::to_string(axes.front()), " to ", std::to_string(token_axis),
                                          " of ", extents_text(shape), " are flattened into rows"});
    }
    if (has_rows) {
        const std::string label = "axis " + std::to_string(token_axis) + " of " + extents_text(shape);
        pictures.push_back({"rel_l2 by token or row", metrics[1].as<axis_error_metric>().bars(label)});
    }
    return pictures;
}

}  // namespace assay::inline ASSAY_ABI::detail
