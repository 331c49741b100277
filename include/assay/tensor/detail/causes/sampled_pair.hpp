/// What the built-in diagnoses share. Each forms a guess from a small sample, which is cheap, and only then checks it
/// against every element.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/tensor/detail/judge/rounding.hpp>
#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/source/codec.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// Reads a tensor as doubles, and keeps the last chunk at hand.
class value_reader {
public:
    explicit value_reader(const tensor& source) noexcept : data_(data_of(source)), size_(source.size()) {}

    /// Up to block_size values. If they are not at hand, it fetches `reach` elements from `position` on.
    std::span<const double> read(std::uint64_t position, std::size_t count, std::size_t reach) {
        if (position < first_ || position + count > end_) {
            const std::uint64_t size = smaller<std::uint64_t>(larger(reach, count), size_ - position);
            end_ = 0;
            bytes_ = data_.source->read(position, static_cast<std::size_t>(size), storage_);
            first_ = position;
            end_ = position + size;
        }
        const std::byte* const start = bytes_ + (position - first_) * data_.element_size();
        return {widen(data_.stored, start, count, buffer_.data(), kernels_), count};
    }

    /// The bytes of `count` elements from `position` on, or of the last `count` at hand.
    [[nodiscard]] upcoming_bytes upcoming(std::uint64_t position, std::size_t count) const noexcept {
        return {bytes_ + (smaller(position, end_ - count) - first_) * data_.element_size(), data_.element_size()};
    }

private:
    const tensor_data& data_;
    std::uint64_t size_;
    const kernel_set& kernels_ = best_kernels();
    read_buffer storage_;
    const std::byte* bytes_ = nullptr;
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
    std::array<double, block_size> buffer_;
};

inline constexpr std::size_t scan_reach = std::size_t{1} << 20;

/// Shows `visit` each element of `actual` beside that of `expected` `lag` places before it, until it returns false.
inline bool scan(const tensor& actual, const tensor& expected, std::int64_t lag,
                 function_ref<bool(const tensor_block<double>&)> visit, std::size_t reach = scan_reach) {
    const auto skipped = static_cast<std::uint64_t>(larger<std::int64_t>(lag, 0));
    const std::uint64_t end = actual.size() - static_cast<std::uint64_t>(larger<std::int64_t>(-lag, 0));
    value_reader a(actual);
    value_reader e(expected);
    const kernel_set& kernels = best_kernels();
    for (std::uint64_t at = skipped; at < end; at += block_size) {
        const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(block_size, end - at));
        const std::uint64_t origin = at - static_cast<std::uint64_t>(lag);
        const tensor_block<double> next{
            a.read(at, count, reach),
            e.read(origin, count, reach),
            at,
            {&kernels, false, a.upcoming(at + count, count), e.upcoming(origin + count, count)}};
        if (!visit(next)) return false;
    }
    return true;
}

struct sampled {
    std::uint64_t position;
    double actual;
    double expected;
};

/// A failed pair of one size, with a sample of it and the scales that its errors are measured against.
class sampled_pair {
public:
    explicit sampled_pair(const failed_pair& given) : failed(given) {
        take_sample();
        const error_statistics& unmasked = beside_mask(failed.statistics);
        largest = largest_magnitude(unmasked.expected);
        for (const sampled& each : sample) {
            if (unmasked.count == 0 && is_finite(each.expected)) largest = larger(largest, std::abs(each.expected));
        }
        const double size = largest != 0 ? largest : largest_magnitude(unmasked.actual);
        unit = size == 0 ? 1 : std::ldexp(1.0, -larger(-1000, smaller(1000, std::ilogb(size))));
        tolerance = 2 * failed.noise * largest + (failed.noise == 0 ? 0 : 2 * underflow_step(failed.context));
    }

    /// Whether a pair of values counts in sums: finite, and not under a mask.
    [[nodiscard]] bool is_plain(double actual, double expected) const noexcept {
        return is_finite(actual) && is_finite(expected) && !is_mask(failed.statistics, expected);
    }

    /// Whether two values are the same but for rounding noise.
    [[nodiscard]] bool agree(double actual, double expected) const noexcept {
        if (is_plain(actual, expected)) return std::abs(actual - expected) <= tolerance;
        return agree_in_proportion(actual, expected);
    }

    /// The same for masks and non-finite values, which the tolerance does not fit.
    [[nodiscard]] bool agree_in_proportion(double actual, double expected) const noexcept {
        if (!is_finite(actual) || !is_finite(expected)) return same_nonfinite(actual, expected);
        return std::abs(actual - expected) <= 2 * failed.noise * std::abs(expected);
    }

    /// Whether every value of both tensors is plain, so that loops need not ask.
    [[nodiscard]] bool all_plain() const noexcept {
        const tensor_statistics& measured = failed.statistics;
        return measured.count != 0 && measured.count == measured.size && !measured.unmasked;
    }

    const failed_pair& failed;
    std::vector<sampled> sample;  ///< Runs spread over the tensor; all of a small one.
    double largest = 0;           ///< Of the expected magnitudes, masks aside.
    double unit = 1;              ///< Brings values to pair 1, so that their squares can be summed.
    double tolerance = 0;         ///< The most that rounding moves one element.

private:
    void take_sample() {
        constexpr std::size_t runs = 61;  // A prime, so that the runs do not keep to a few rows or columns.
        constexpr std::size_t run_size = 64;
        const std::uint64_t size = failed.expected.size();
        const std::uint64_t step = size <= runs * run_size ? run_size : (size - run_size) / (runs - 1);
        const std::size_t reach = size <= scan_reach / 16 ? scan_reach : 0;
        value_reader a(failed.actual);
        value_reader e(failed.expected);
        sample.reserve(static_cast<std::size_t>(smaller<std::uint64_t>(size, (runs + 1) * run_size)));
        for (std::uint64_t at = 0; at < size; at += step) {
            const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(run_size, size - at));
            const auto actual = a.read(at, count, reach);
            const auto expected = e.read(at, count, reach);
            for (std::size_t i = 0; i < count; ++i) sample.push_back({at + i, actual[i], expected[i]});
        }
    }
};

inline void add_misfit(misfit& sum, const misfit& more) noexcept {
    sum = {sum.squares + more.squares, sum.guess_squares + more.guess_squares, larger(sum.worst, more.worst)};
}

inline misfit misfit_of(double actual, double expected, const straight_line& line) noexcept {
    const double guess = line.factor * (expected * line.unit) + line.offset * line.unit;
    const double left = std::abs(actual * line.unit - guess);
    return {left * left, guess * guess, left};
}

/// Of finite values. Diagnosis spends its time here.
inline misfit misfit_of(const tensor_block<double>& next, const straight_line& line) noexcept {
    const kernel_set& kernels = *next.hints.kernels;
    std::size_t done = kernels.misfit_to_line != nullptr ? kernels.in_whole_groups(next.size()) : 0;
    misfit found = done != 0 ? kernels.misfit_to_line(part_of(next, 0, done), line) : misfit{};
    for (; done < next.size(); ++done) add_misfit(found, misfit_of(next.actual[done], next.expected[done], line));
    return found;
}

/// What is left of the error if actual = factor · expected + offset.
class residual {
public:
    explicit residual(const sampled_pair& pair, double factor = 1, double offset = 0) noexcept
        : pair_(pair),
          line_{factor, offset, pair.unit},
          tolerance_(pair.unit * (pair.tolerance * std::abs(factor) +
                                  4 * unit_roundoff(pair.failed.context.precision()) * std::abs(offset))) {}

    /// Masks and non-finite values may have come through unchanged. False once the guess is refuted.
    bool add(double actual, double expected) noexcept {
        if (pair_.is_plain(actual, expected)) {
            add_misfit(left_, misfit_of(actual, expected, line_));
        } else if (!pair_.agree(actual, expected) &&
                   !pair_.agree_in_proportion(actual, line_.factor * expected + line_.offset)) {
            others_agree_ = false;
        }
        return holds();
    }

    bool add(const tensor_block<double>& next) noexcept {
        if (pair_.all_plain()) {
            add_misfit(left_, misfit_of(next, line_));
        } else {
            for (std::size_t i = 0; i < next.size(); ++i) add(next.actual[i], next.expected[i]);
        }
        return holds();
    }

    /// The norm of what is left, in the pair's unit.
    [[nodiscard]] double norm() const noexcept { return std::sqrt(left_.squares); }

    /// Zeros match zeros wherever they are put, which bears out no guess.
    [[nodiscard]] bool matched_values() const noexcept { return left_.guess_squares != 0 || pair_.largest == 0; }

    /// No element is off by more than rounding, and the whole is not off by more than `slack` times the noise.
    [[nodiscard]] bool is_noise(double slack = 1) const noexcept {
        return holds() && is_finite(left_.squares) &&
               norm() <= slack * pair_.failed.noise * std::sqrt(left_.guess_squares);
    }

private:
    [[nodiscard]] bool holds() const noexcept { return others_agree_ && left_.worst <= tolerance_; }

    const sampled_pair& pair_;
    straight_line line_;
    double tolerance_;
    misfit left_;
    bool others_agree_ = true;
};

/// Whether a guess explains the error: what it leaves is rounding noise, and far less than the error was. The worst
/// element is not counted, since any guess with a free parameter can fit one element.
inline bool explains(const sampled_pair& pair, const residual& left) noexcept {
    const tensor_statistics& measured = pair.failed.statistics;
    if (!left.is_noise()) return false;
    if (measured.size == 0 || measured.nonfinite.mismatched != 0) return true;
    const double whole = beside_mask(measured).euclidean * pair.unit;
    const double worst = beside_mask(measured).max_abs_err * pair.unit;
    return whole * whole - worst * worst > 4 * left.norm() * left.norm() + 1e-6 * whole * whole;
}

/// For a fit with many free numbers, which explains a little of any error: what it leaves must be noise, and under a
/// tenth of the error there was. All are sums of squares.
inline bool leaves_little(const sampled_pair& pair, double left, double error, double expected) noexcept {
    return error > 0 && left <= 0.01 * error && left <= pair.failed.noise * pair.failed.noise * expected;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
