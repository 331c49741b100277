/// Works out row_statistics in one pass, in memory that does not grow with the rows.
#pragma once

#include <assay/tensor/detail/measure/totals.hpp>
#include <assay/tensor/shape.hpp>
#include <assay/tensor/statistics.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::uint64_t many_in_a_row = 16;

/// The elements in a row of a tensor: its last axes, as few as make 16 elements. 0 unless it has two such rows.
inline std::uint64_t row_width(const extents& shape, std::uint64_t size) noexcept {
    std::uint64_t width = 1;
    for (auto axis = shape.rbegin(); axis != shape.rend() && width < many_in_a_row; ++axis)
        width *= static_cast<std::uint64_t>(*axis);
    return width < many_in_a_row || size < 2 * width ? 0 : width;
}

/// Over the positions that are finite on both sides.
template <class Work>
square_sums squares_of(const tensor_block<Work>& next) noexcept {
    square_sums sums;
    std::size_t done = 0;
    if constexpr (!std::same_as<Work, element>) {
        const kernel_set& kernels = *next.hints.kernels;
        if (kernels.of(next).squares != nullptr) {
            done = kernels.in_whole_groups(next.size());
            sums = kernels.of(next).squares(next, done);
        }
        // Squares of floats overflow and underflow long before their values do.
        if (!is_finite(sums.error + sums.expected) || sums.expected < 1e-20) {
            sums = {};
            done = 0;
        }
    }
    for (; done < next.size(); ++done) {
        if (!is_finite(next.actual[done]) || !is_finite(next.expected[done])) {
            sums.worst = infinity;
            continue;
        }
        const double error = distance(next.actual[done], next.expected[done]);
        const double size = magnitude(next.expected[done]);
        sums = {sums.error + error * error, sums.expected + size * size, larger(sums.worst, error * error)};
    }
    return sums;
}

/// A typical row's norm is known only at the end, so rows are kept in classes by the power of two of their norm.
class row_metric {
public:
    explicit row_metric(std::uint64_t width) noexcept : width_(width) {}

    template <class Work>
    void add(const tensor_block<Work>& next) {
        if (!std::exchange(started_, true)) {
            row_ = next.offset / width_;
            place_ = next.offset % width_;
            starts_within_row_ = place_ != 0;
        }
        tensor_block<Work> part = next;
        for (std::size_t done = 0; done < next.size();) {
            const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(width_ - place_, next.size() - done));
            part.actual = next.actual.subspan(done, count);
            part.expected = next.expected.subspan(done, count);
            const square_sums sums = squares_of(part);
            part.hints.actual.start += count * part.hints.actual.per_element;
            add_to(open_, sums);
            add_to(whole_, sums);
            done += count;
            place_ += count;
            if (place_ == width_) close_row(row_++);
        }
    }

    void merge(const row_metric& later) {
        if (later.head_) {
            add_to(open_, later.head_->sums);
            close_row(later.head_->row);
        }
        add_to(open_, later.open_);
        add_to(whole_, later.whole_);
        for (const size_class& each : later.classes_) class_of(each.exponent).merge(each);
    }

    [[nodiscard]] const square_sums& whole() const noexcept { return whole_; }

    /// Nothing if the expected values are all zero, or beyond the range in which they can be squared.
    [[nodiscard]] std::optional<row_statistics> value() const noexcept {
        double rows = 0;
        double nonzero_rows = 0;
        for (const size_class& each : classes_) {
            rows += each.rows;
            nonzero_rows += each.exponent != of_zero ? each.rows : 0;
        }
        if (nonzero_rows == 0) return std::nullopt;
        auto median = classes_.rbegin();
        for (double above = median->rows; 2 * above <= nonzero_rows; above += median->rows) ++median;
        const double floor = std::ldexp(1.0, 2 * median->exponent);  // The square of the least norm in that class.

        row_statistics found{width_, std::sqrt(floor / static_cast<double>(width_))};
        for (const size_class& each : classes_) {
            const bool is_large = each.exponent >= median->exponent;
            const spread& errors = is_large ? each.relative : each.absolute;
            const double unit = is_large ? 1 : floor;
            found.typical += errors.sum / unit;
            if (errors.most / unit <= found.worst) continue;
            found.worst = errors.most / unit;
            found.worst_index = errors.row;
        }
        found.typical = std::sqrt(found.typical / rows);
        found.worst = std::sqrt(found.worst);
        return is_finite(found.typical) && is_finite(floor) ? std::optional(found) : std::nullopt;
    }

private:
    static constexpr int of_zero = -2000;

    /// Of squared errors.
    struct spread {
        double sum = 0;
        double most = 0;
        std::uint64_t row = 0;  ///< The first with the most.

        void merge(const spread& later) noexcept {
            *this = {sum + later.sum, larger(most, later.most), later.most > most ? later.row : row};
        }
    };

    struct size_class {
        int exponent = 0;
        double rows = 0;
        spread absolute{};
        spread relative{};

        void merge(const size_class& later) noexcept {
            rows += later.rows;
            absolute.merge(later.absolute);
            relative.merge(later.relative);
        }
    };

    struct row_end {
        square_sums sums;
        std::uint64_t row;
    };

    static void add_to(square_sums& sums, const square_sums& more) noexcept {
        sums = {sums.error + more.error, sums.expected + more.expected, larger(sums.worst, more.worst)};
    }

    size_class& class_of(int exponent) {
        // Classes mostly follow each other without a gap.
        const auto guess =
            classes_.size() - 1 - static_cast<std::size_t>(classes_.empty() ? 0 : classes_.back().exponent - exponent);
        if (guess < classes_.size() && classes_[guess].exponent == exponent) return classes_[guess];
        const auto at = std::find_if(classes_.begin(), classes_.end(),
                                     [&](const size_class& each) { return each.exponent >= exponent; });
        return at != classes_.end() && at->exponent == exponent ? *at : *classes_.insert(at, {exponent});
    }

    void close_row(std::uint64_t row) {
        const square_sums sums = std::exchange(open_, {});
        place_ = 0;
        if (std::exchange(starts_within_row_, false)) {
            head_ = {sums, row};
            return;
        }
        const int exponent =
            sums.expected == 0 ? of_zero : (static_cast<int>(magnitude_bits(sums.expected) >> 52U) - 1023) >> 1;
        const double relative = sums.expected == 0 ? 0 : sums.error / sums.expected;
        class_of(exponent).merge({exponent, 1, {sums.error, sums.error, row}, {relative, relative, row}});
    }

    std::uint64_t width_;
    std::uint64_t row_ = 0;
    std::uint64_t place_ = 0;
    bool started_ = false;
    bool starts_within_row_ = false;
    square_sums open_;
    square_sums whole_;
    std::optional<row_end> head_;      // The end of a row that began in an earlier chunk.
    std::vector<size_class> classes_;  // In order of size.
};

}  // namespace assay::inline ASSAY_ABI::detail
