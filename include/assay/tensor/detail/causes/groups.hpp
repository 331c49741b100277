/// Causes that change each channel or each row in one way: channel and row_scale.
#pragma once

#include <assay/tensor/detail/causes/sampled_pair.hpp>

#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// The sums that fit the error of one channel or row to a line in the expected value.
struct group_sums {
    double count = 0, expected = 0, error = 0, expected_squares = 0, products = 0, error_squares = 0;

    void add(double e, double d) noexcept {
        *this = {count + 1, expected + e, error + d, expected_squares + e * e, products + e * d, error_squares + d * d};
    }

    void add(const group_sums& other) noexcept {
        *this = {count + other.count,       expected + other.expected,
                 error + other.error,       expected_squares + other.expected_squares,
                 products + other.products, error_squares + other.error_squares};
    }

    // What each fit leaves, scaled up for the numbers that it was free to choose.
    [[nodiscard]] double left_by_offset() const noexcept { return left(error * error / count, 1); }
    [[nodiscard]] double left_by_factor() const noexcept {
        return left(expected_squares == 0 ? 0 : products * products / expected_squares, 1);
    }
    [[nodiscard]] double left_by_both() const noexcept {
        const double spread = expected_squares - expected * expected / count;
        const double covariance = products - expected * error / count;
        return left(error * error / count + (spread > 1e-12 * expected_squares ? covariance * covariance / spread : 0),
                    2);
    }

private:
    [[nodiscard]] double left(double explained, double free_numbers) const noexcept {
        constexpr double least_per_number = 4;
        if (count < least_per_number * free_numbers) return error_squares;
        return larger(error_squares - explained, 0.0) * count / (count - free_numbers);
    }
};

struct group_fit {
    double error = 0, expected = 0, by_offset = 0, by_factor = 0, by_both = 0;
    group_sums as_one{};

    void add(const group_sums& group) noexcept {
        if (group.count == 0) return;
        as_one.add(group);
        error += group.error_squares;
        expected += group.expected_squares;
        by_offset += group.left_by_offset();
        by_factor += group.left_by_factor();
        by_both += group.left_by_both();
    }

    /// Whether one line for the whole tensor does nearly as well, so that the groups have nothing of their own.
    [[nodiscard]] bool needs_no_groups() const noexcept {
        return as_one.left_by_both() <= 4 * smaller(by_both, smaller(by_offset, by_factor)) + 1e-10 * error;
    }
};

/// Fits the first `limit` elements. They belong to `count` groups that take turns, `run` elements at a time; with a
/// `count` of 0, each run is a group of its own.
inline group_fit fit_groups(const sampled_pair& pair, std::uint64_t count, std::uint64_t run, std::uint64_t limit) {
    std::vector<group_sums> groups(static_cast<std::size_t>(larger<std::uint64_t>(count, 1)));
    group_fit fit;
    std::size_t group = 0;
    std::uint64_t place = 0;
    const auto take = [&](const tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) {
            if (pair.all_plain() || pair.is_plain(next.actual[i], next.expected[i])) {
                groups[group].add(next.expected[i] * pair.unit, (next.actual[i] - next.expected[i]) * pair.unit);
            }
            if (++place != run) continue;
            place = 0;
            if (count == 0) fit.add(std::exchange(groups[0], {}));
            if (++group == groups.size()) group = 0;
        }
        return next.offset + next.size() < limit;
    };
    scan(pair.failed.actual, pair.failed.expected, 0, take,
         static_cast<std::size_t>(smaller<std::uint64_t>(limit, scan_reach)));
    for (const group_sums& each : groups) fit.add(each);
    return fit;
}

/// Fits the whole tensor, unless its start already shows that no fit will do.
inline std::optional<group_fit> promising_fit(const sampled_pair& pair, std::uint64_t count, std::uint64_t run) {
    const std::uint64_t size = pair.failed.expected.size();
    const std::uint64_t start =
        larger<std::uint64_t>(run == 1 ? 8 * count : smaller<std::uint64_t>(2 * run, 1 << 14), block_size);
    const group_fit first = fit_groups(pair, count, run, start);
    if (start >= size) return first;
    const double least = smaller(first.by_both, smaller(first.by_offset, first.by_factor));
    if (least > 4 * pair.failed.noise * pair.failed.noise * first.expected) return std::nullopt;
    return fit_groups(pair, count, run, size);
}

/// A factor that fits the tensor as a whole, though not each element.
inline std::optional<diagnosis> rough_scale(const sampled_pair& pair, const group_sums& all) {
    if (!leaves_little(pair, all.left_by_factor(), all.error_squares, all.expected_squares)) return std::nullopt;
    return diagnosis{"scale",
                     "actual is about " + rounded_text(1 + all.products / all.expected_squares) + " x expected"};
}

inline std::optional<diagnosis> channel_along(const sampled_pair& pair, std::size_t axis) {
    const extents& shape = pair.failed.expected.shape();
    const auto count = static_cast<std::uint64_t>(shape[axis]);
    constexpr std::uint64_t most_channels = 1 << 19;
    if (count < 2 || count > most_channels) return std::nullopt;
    const auto fit = promising_fit(pair, count, static_cast<std::uint64_t>(row_major_strides(shape)[axis]));
    if (!fit) return std::nullopt;
    if (fit->needs_no_groups()) return rough_scale(pair, fit->as_one);
    const auto said = [&](std::string_view change, std::string_view usually) {
        const std::string each =
            axis + 1 == shape.size() ? "each column" : "each index of axis " + std::to_string(axis);
        return diagnosis{"channel", concat({each, " is off by ", change, " of its own, as from ", usually})};
    };
    // The simpler fit is named, unless the other leaves far less.
    const auto fits = [&](double left) {
        return leaves_little(pair, left, fit->error, fit->expected) && left <= 4 * fit->by_both + 1e-10 * fit->error;
    };
    if (fits(fit->by_offset)) return said("a constant", "a bias that is missing or wrong");
    if (fits(fit->by_factor)) return said("a factor", "a norm's weight or a quantisation scale");
    if (fits(fit->by_both)) return said("a factor and a constant", "a BatchNorm with other statistics or another eps");
    return std::nullopt;
}

inline std::optional<diagnosis> row_scale(const sampled_pair& pair) {
    const extents& shape = pair.failed.expected.shape();
    if (shape.size() < 2) return std::nullopt;
    const auto fit = promising_fit(pair, 0, static_cast<std::uint64_t>(shape.back()));
    if (!fit || fit->needs_no_groups() || !leaves_little(pair, fit->by_factor, fit->error, fit->expected))
        return std::nullopt;
    return diagnosis{"row_scale",
                     "each row is off by a factor of its own, as from a norm's eps or a softmax that was not rescaled"};
}

/// Channels are the last axis, or the second of an image's. Of three axes the second is more often the tokens.
inline std::optional<diagnosis> channel_or_row_scale(const sampled_pair& pair) {
    const std::size_t rank = pair.failed.expected.shape().size();
    std::optional<diagnosis> found = rank >= 2 ? channel_along(pair, rank - 1) : std::nullopt;
    if (!found && rank > 3) found = channel_along(pair, 1);
    if (!found) found = row_scale(pair);
    return !found && rank == 3 ? channel_along(pair, 1) : found;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
