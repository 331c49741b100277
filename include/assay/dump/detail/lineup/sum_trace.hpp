/// Tells whether a later tensor of the reference was made from a sum. Only such a tensor can show its all-reduce.
#pragma once

#include <assay/dump/detail/lineup/value_sample.hpp>
#include <assay/tensor/detail/judge/controls.hpp>

#include <algorithm>
#include <initializer_list>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// It is only compared with that of a tensor of the same shape.
class sum_trace {
public:
    sum_trace(const tensor& source, dtype computed_as) : sample_(sample_of(source, 256)) {
        if (source.size() == 0 || is_complex(source.type())) return;
        const auto width = static_cast<std::uint64_t>(source.shape().empty() ? 1 : source.shape().back());
        const std::uint64_t rows = source.size() / width;
        const std::uint64_t taken = smaller<std::uint64_t>(rows, 8);
        std::vector<double> row(static_cast<std::size_t>(smaller<std::uint64_t>(width, 32)));
        std::vector<double> first(row.size());
        for (std::uint64_t i = 0; i < taken; ++i) {
            source.read(i * rows / taken * width, row);
            if (i == 0 && rows > 1) first = row;
            for (std::size_t at = 0; at < row.size(); ++at) {
                contrasts_.push_back(row[at] - first[at]);
                rounding_squares_ += row[at] * row[at];
            }
        }
        const double rounding = 4 * least_noise(computed_as);
        rounding_squares_ *= rounding * rounding;
    }

    /// Zeros are alike in unrelated tensors too.
    [[nodiscard]] bool equals(const sum_trace& sum) const {
        return sample_distance(sample_, sum.sample_) == 0 &&
               std::any_of(sample_.begin(), sample_.end(), [](double each) { return each != 0; });
    }

    /// Whether it is `sum` plus any bias, plus those of the `others` that are not null.
    [[nodiscard]] bool adds_to(const sum_trace& sum, std::initializer_list<const sum_trace*> others) const {
        const auto is_unlike = [&](const sum_trace* each) {
            return each != nullptr && each->contrasts_.size() != contrasts_.size();
        };
        if (is_unlike(&sum) || std::any_of(others.begin(), others.end(), is_unlike)) return false;
        double unexplained = 0;
        double of_sum = 0;
        for (std::size_t i = 0; i < contrasts_.size(); ++i) {
            double rest = contrasts_[i] - sum.contrasts_[i];
            for (const sum_trace* each : others) rest -= each != nullptr ? each->contrasts_[i] : 0;
            unexplained += rest * rest;
            of_sum += sum.contrasts_[i] * sum.contrasts_[i];
        }
        // A sum that is lost in the rounding would seem to be a part of anything.
        constexpr double clearly_more = 25;
        return is_finite(unexplained) && unexplained <= larger(rounding_squares_, sum.rounding_squares_) &&
               of_sum > clearly_more * unexplained;
    }

private:
    value_sample sample_;
    std::vector<double> contrasts_;  // Parts of a few rows, less the first row, which takes out a bias.
    double rounding_squares_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
