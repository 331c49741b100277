/// Pictures of a failed pair: where its error lies, and how large it is.
#pragma once

#include <assay/core/attachment.hpp>
#include <assay/core/detail/number_text.hpp>
#include <assay/tensor/detail/measure/pass.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <algorithm>
#include <array>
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

/// None when the shapes differ, or the tensors have a single element.
inline std::vector<attachment> error_pictures(const failed_pair& pair) {
    if (pair.actual.shape() != pair.expected.shape() || pair.expected.size() < 2) return {};
    std::vector<erased_metric> metrics{
        erased_metric::of(error_picture_metric(pair.expected.shape(), pair.expected.size()))};
    run_pass(pair.actual, pair.expected, metrics, {});
    const auto& pictures = metrics[0].as<error_picture_metric>();
    return {{"Largest absolute error, by place", pictures.heat_map()},
            {"Elements by absolute error", pictures.sizes()}};
}

}  // namespace assay::inline ASSAY_ABI::detail
