/// The launches of one kernel, or the calls of one operator, as a row of results.
#pragma once

#include <assay/results/detail/table/result_table.hpp>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// Its memory does not grow with the launches: past a limit, the samples are a random choice among them.
class launches {
public:
    static constexpr std::size_t most_samples = 1000;

    void add(double figure) {
        const double from_mean = figure - mean_;
        mean_ += from_mean / static_cast<double>(++count_);  // Welford's method.
        squares_ += from_mean * (figure - mean_);
        if (samples_.size() < most_samples) return samples_.push_back(figure);
        random_ = random_ * 6364136223846793005U + 1442695040888963407U;  // Knuth's, so that reports are reproducible.
        const std::uint64_t replaced = (random_ >> 24U) % count_;
        if (replaced < most_samples) samples_[static_cast<std::size_t>(replaced)] = figure;
    }

    [[nodiscard]] std::uint64_t count() const noexcept { return count_; }

    /// Adds the mean, as the column `measure`, and the other statistics. `unit` is "s" for a time, else empty.
    void describe(result_record& record, std::string_view measure, std::string_view unit) && {
        const auto count = static_cast<double>(count_);
        input_column mean = time_column(measure, unit);
        if (unit.empty()) mean.role = column_role::headline;
        input_column launch_count = count_column(open_column("launches"), counted_thing::launches);
        input_column total = real_column("total", unit);
        launch_count.role = total.role = column_role::headline;
        record.set(std::move(mean), count_ != 0 ? mean_ : value());
        record.set(std::move(launch_count), count_);
        record.set(std::move(total), count_ != 0 ? mean_ * count : value());
        record.set(spread_column("stddev", unit, measure), count_ > 1 ? std::sqrt(squares_ / (count - 1)) : value());
        record.set(samples_column("samples", unit), std::move(samples_));
    }

private:
    std::uint64_t count_ = 0;
    double mean_ = 0;
    double squares_ = 0;
    std::vector<double> samples_;
    std::uint64_t random_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
