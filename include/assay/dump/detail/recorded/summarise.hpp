/// Takes a tensor's statistics as a dumper would have, so that it compares against a dump that has only those.
#pragma once

#include <assay/core/detail/float_bits.hpp>
#include <assay/dump/detail/recorded/statistic_names.hpp>
#include <assay/tensor/tensor.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class tensor_census {
public:
    explicit tensor_census(const tensor& values) : size_(values.size()) {
        constexpr std::uint64_t step = 1 << 16;
        std::vector<double> piece;
        for (std::uint64_t done = 0; done < size_; done += step) {
            piece.resize(static_cast<std::size_t>((std::min)(step, size_ - done)));
            values.read(done, piece);
            for (const double each : piece) add(each);
        }
    }

    /// Over the finite elements.
    [[nodiscard]] recorded_figures figures() const {
        recorded_figures made;
        const auto set_count = [&](dump_statistic which, std::uint64_t count) {
            made.set(which, static_cast<double>(count));
        };
        set_count(dump_statistic::count, size_);
        set_count(dump_statistic::negative_count, negative_);
        set_count(dump_statistic::positive_count, positive_);
        set_count(dump_statistic::zero_count, finite_ - negative_ - positive_);
        set_count(dump_statistic::nan_count, nan_);
        set_count(dump_statistic::negative_inf_count, negative_inf_);
        set_count(dump_statistic::positive_inf_count, positive_inf_);
        if (finite_ == 0) return made;
        made.set(dump_statistic::largest, largest_);
        made.set(dump_statistic::smallest, smallest_);
        made.set(dump_statistic::mean, sum_ / static_cast<double>(finite_));
        made.set(dump_statistic::l2norm, std::sqrt(squares_));
        return made;
    }

    /// What a main statistic becomes if NaN and infinities flow into it; nothing if they leave it alone.
    [[nodiscard]] std::optional<double> with_nonfinite(dump_statistic which) const noexcept {
        const bool above = positive_inf_ != 0 && which != dump_statistic::smallest;
        const bool below = negative_inf_ != 0 && which != dump_statistic::largest;
        if (nan_ != 0 || (which == dump_statistic::mean && above && below)) return quiet_nan;
        if (!above && !below) return std::nullopt;
        return above || which == dump_statistic::l2norm ? infinity : -infinity;
    }

private:
    void add(double number) noexcept {
        if (!is_finite(number)) {
            ++(is_nan(number) ? nan_ : has_sign_bit(number) ? negative_inf_ : positive_inf_);
            return;
        }
        if (finite_++ == 0) largest_ = smallest_ = number;
        largest_ = (std::max)(largest_, number);
        smallest_ = (std::min)(smallest_, number);
        sum_ += number;
        squares_ += number * number;
        negative_ += number < 0 ? 1U : 0U;
        positive_ += number > 0 ? 1U : 0U;
    }

    std::uint64_t size_;
    std::uint64_t finite_ = 0;
    std::uint64_t negative_ = 0;
    std::uint64_t positive_ = 0;
    std::uint64_t nan_ = 0;
    std::uint64_t negative_inf_ = 0;
    std::uint64_t positive_inf_ = 0;
    double largest_ = 0;
    double smallest_ = 0;
    double sum_ = 0;
    double squares_ = 0;
};

/// Some dumpers count NaN and infinities apart, and others let them flow into the figures. This follows `partner`.
inline recorded_statistics summarise(const tensor& values, const recorded_figures& partner) {
    recorded_statistics made{values.type(), values.shape()};
    if (is_complex(values.type())) return made;
    const tensor_census census(values);
    made.figures = census.figures();
    for (const dump_statistic which : main_statistics) {
        const bool counted_apart = partner[dump_statistic::nan_count] && is_finite(partner[which].value_or(0));
        if (const auto figure = census.with_nonfinite(which); figure && !counted_apart)
            made.figures.set(which, *figure);
    }
    return made;
}

}  // namespace assay::inline ASSAY_ABI::detail
