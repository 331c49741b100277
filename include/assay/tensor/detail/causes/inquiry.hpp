/// What the built-in diagnoses share. Each forms a guess from a small sample, which is cheap, and only then checks it
/// against every element.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/tensor/detail/causes/misfit.hpp>
#include <assay/tensor/detail/judge/rounding.hpp>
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
            bytes_ = data_.bytes(position, static_cast<std::size_t>(size), storage_);
            first_ = position;
            end_ = position + size;
        }
        const codec& format = *data_.format;
        return {format.to_double(bytes_ + (position - first_) * format.size, count, buffer_.data(), instructions_),
                count};
    }

    /// The bytes of `count` elements from `position` on, or of the last `count` at hand.
    [[nodiscard]] upcoming_bytes upcoming(std::uint64_t position, std::size_t count) const noexcept {
        return {bytes_ + (smaller(position, end_ - count) - first_) * data_.format->size, data_.format->size};
    }

private:
    const tensor_data& data_;
    std::uint64_t size_;
    instruction_set instructions_ = best_instruction_set();
    chunk_storage storage_;
    const std::byte* bytes_ = nullptr;
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
    std::array<double, block_size> buffer_;
};

inline constexpr std::size_t scan_reach = std::size_t{1} << 20;

/// Shows `visit` each element of `actual` beside that of `expected` `lag` places before it, until it returns false.
inline bool scan(const tensor& actual, const tensor& expected, std::int64_t lag,
                 function_ref<bool(const tensor_block<double>&)> visit) {
    const auto skipped = static_cast<std::uint64_t>(larger<std::int64_t>(lag, 0));
    const std::uint64_t end = actual.size() - static_cast<std::uint64_t>(larger<std::int64_t>(-lag, 0));
    value_reader a(actual);
    value_reader e(expected);
    const instruction_set instructions = best_instruction_set();
    for (std::uint64_t at = skipped; at < end; at += block_size) {
        const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(block_size, end - at));
        const std::uint64_t origin = at - static_cast<std::uint64_t>(lag);
        const tensor_block<double> next{
            a.read(at, count, scan_reach),
            e.read(origin, count, scan_reach),
            at,
            {instructions, false, a.upcoming(at + count, count), e.upcoming(origin + count, count)}};
        if (!visit(next)) return false;
    }
    return true;
}

struct sampled {
    std::uint64_t position;
    double actual;
    double expected;
};

/// A failed pair of one size, with a sample of it and the yardsticks for its errors.
class inquiry {
public:
    explicit inquiry(const failed_pair& failed) : pair(failed) {
        take_sample();
        const error_statistics& telling = telling_part(pair.statistics);
        largest = largest_magnitude(telling.expected);
        for (const sampled& each : sample) {
            if (telling.count == 0 && is_finite(each.expected)) largest = larger(largest, std::abs(each.expected));
        }
        const double size = largest != 0 ? largest : largest_magnitude(telling.actual);
        unit = size == 0 ? 1 : std::ldexp(1.0, -larger(-1000, smaller(1000, std::ilogb(size))));
        tolerance = 2 * pair.noise * largest + (pair.noise == 0 ? 0 : 2 * underflow_step(pair.context));
    }

    /// Whether a pair of values counts in sums: finite, and not under a mask.
    [[nodiscard]] bool is_plain(double actual, double expected) const noexcept {
        return is_finite(actual) && is_finite(expected) && !is_mask(pair.statistics, expected);
    }

    /// Whether two values are the same but for rounding noise.
    [[nodiscard]] bool agree(double actual, double expected) const noexcept {
        if (is_plain(actual, expected)) return std::abs(actual - expected) <= tolerance;
        return agree_in_proportion(actual, expected);
    }

    /// The same for masks and non-finite values, which the tolerance does not fit.
    [[nodiscard]] bool agree_in_proportion(double actual, double expected) const noexcept {
        if (!is_finite(actual) || !is_finite(expected)) return same_nonfinite(actual, expected);
        return std::abs(actual - expected) <= 2 * pair.noise * std::abs(expected);
    }

    /// Whether every value of the block is sure to be plain, so that loops need not ask.
    [[nodiscard]] bool all_plain() const noexcept {
        const tensor_statistics& measured = pair.statistics;
        return measured.count != 0 && measured.count == measured.size && !measured.unmasked;
    }

    const failed_pair& pair;
    std::vector<sampled> sample;  ///< Runs spread over the tensor; all of a small one.
    double largest = 0;           ///< Of the expected magnitudes, masks aside.
    double unit = 1;              ///< Brings values to about 1, so that their squares can be summed.
    double tolerance = 0;         ///< The most that rounding moves one element.

private:
    void take_sample() {
        constexpr std::size_t runs = 61;  // A prime, so that the runs do not keep to a few rows or columns.
        constexpr std::size_t run_size = 64;
        const std::uint64_t size = pair.expected.size();
        const std::uint64_t step = size <= runs * run_size ? run_size : (size - run_size) / (runs - 1);
        const std::size_t reach = size <= scan_reach / 16 ? scan_reach : 0;
        value_reader a(pair.actual);
        value_reader e(pair.expected);
        sample.reserve(static_cast<std::size_t>(smaller<std::uint64_t>(size, (runs + 1) * run_size)));
        for (std::uint64_t at = 0; at < size; at += step) {
            const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(run_size, size - at));
            const auto actual = a.read(at, count, reach);
            const auto expected = e.read(at, count, reach);
            for (std::size_t i = 0; i < count; ++i) sample.push_back({at + i, actual[i], expected[i]});
        }
    }
};

/// What is left of the error if actual = factor · expected + offset.
class residual {
public:
    explicit residual(const inquiry& about, double factor = 1, double offset = 0) noexcept
        : about_(about),
          line_{factor, offset, about.unit},
          tolerance_(about.unit * (about.tolerance * std::abs(factor) +
                                   4 * unit_roundoff(about.pair.context.precision()) * std::abs(offset))) {}

    /// Masks and non-finite values may have come through unchanged. False once the guess is refuted.
    bool add(double actual, double expected) noexcept {
        if (about_.is_plain(actual, expected)) {
            left_.add(line_, actual, expected);
        } else if (!about_.agree(actual, expected) &&
                   !about_.agree_in_proportion(actual, line_.factor * expected + line_.offset)) {
            others_agree_ = false;
        }
        return holds();
    }

    bool add(const tensor_block<double>& next) noexcept {
        if (about_.all_plain()) {
            left_.merge(misfit_of(next, line_));
        } else {
            for (std::size_t i = 0; i < next.size(); ++i) add(next.actual[i], next.expected[i]);
        }
        return holds();
    }

    /// The norm of what is left, in the inquiry's unit.
    [[nodiscard]] double norm() const noexcept { return std::sqrt(left_.squares); }

    /// Zeros match zeros wherever they are put, which bears out no guess.
    [[nodiscard]] bool matched_values() const noexcept { return left_.guess_squares != 0 || about_.largest == 0; }

    /// No element is off by more than rounding, and the whole is not off by more than `slack` times the noise.
    [[nodiscard]] bool is_noise(double slack = 1) const noexcept {
        return holds() && is_finite(left_.squares) &&
               norm() <= slack * about_.pair.noise * std::sqrt(left_.guess_squares);
    }

private:
    [[nodiscard]] bool holds() const noexcept { return others_agree_ && left_.worst <= tolerance_; }

    const inquiry& about_;
    straight_line line_;
    double tolerance_;
    misfit left_;
    bool others_agree_ = true;
};

/// Whether `left` is rounding noise, and well below the error there was, even without that error's worst element:
/// any guess with a free number can explain one element.
inline bool explains(const inquiry& about, const residual& left) noexcept {
    const tensor_statistics& measured = about.pair.statistics;
    if (!left.is_noise()) return false;
    if (measured.size == 0 || measured.nonfinite.mismatched != 0) return true;
    const double whole = telling_part(measured).euclidean * about.unit;
    const double worst = telling_part(measured).max_abs_err * about.unit;
    return whole * whole - worst * worst > 4 * left.norm() * left.norm() + 1e-6 * whole * whole;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
