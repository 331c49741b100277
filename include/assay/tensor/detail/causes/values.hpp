/// Causes that change values in place: nonfinite, scale, offset and precision.
#pragma once

#include <assay/tensor/detail/causes/groups.hpp>

#include <algorithm>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail::causes {

inline diagnosis nonfinite(const failed_pair& pair) {
    const nonfinite_statistics& found = pair.statistics.nonfinite;
    if (found.mismatched == 0) return {"nonfinite", "all of both sides is NaN, which shows nothing about either"};
    const element_pair& first = found.first_mismatch;
    std::string text =
        concat({"actual has ", count_text(found.actual), " NaN or inf and expected has ", count_text(found.expected),
                "; the first that differs is at ", extents_text(index_at(first.position, pair.expected.shape()))});
    if (is_finite(first.expected)) {
        const dtype type =
            pair.context.compute ? coarser(pair.context.actual, *pair.context.compute) : pair.context.actual;
        text += concat({", where the expected ", rounded_text(first.expected.real, 6),
                        magnitude(first.expected) > facts(type).largest ? " overflows " : " fits ", to_string(type)});
    }
    return {"nonfinite", std::move(text)};
}

/// `number` with the fewest digits that stay within `uncertainty` of it.
inline std::string text_within(double number, double uncertainty) {
    for (int digits = 1;; ++digits) {
        const std::string text = rounded_text(number, digits);
        const double rounded = parse_real(text).value_or(number);
        if (digits == 9 || std::abs(rounded - number) <= uncertainty) return rounded_text(rounded, 9);
    }
}

/// "1.25", or "0.125 (1/8, or 1/sqrt(64))": a forgotten mean or attention scale is easier to see that way.
inline std::string factor_text(double factor, double uncertainty) {
    std::string text = text_within(factor, uncertainty);
    const double size = factor < 1 ? 1 / factor : factor;
    const double square = std::round(size * size);
    const double slack = 2 * size * size * uncertainty / factor;
    if (factor <= 0 || square < 2 || square > 1e9 || slack > 0.2 || std::abs(size * size - square) > slack) return text;
    const std::string_view over = factor < 1 ? "1/" : "";
    const double root = std::sqrt(square);
    const std::string as_root = concat({over, "sqrt(", fixed_text(square, 0), ")"});
    if (root != std::round(root)) return concat({text, " (", as_root, ")"});
    if (root < 4) return text;
    return factor < 1 ? concat({text, " (1/", fixed_text(root, 0), ", or ", as_root, ")"})
                      : concat({text, " (", as_root, ")"});
}

/// The least-squares factor and offset over the sample, each on its own.
struct linear_fits {
    double factor = 1;
    double offset = 0;
    double count = 0;
    double expected_norm = 0;  // In the pair's unit.

    explicit linear_fits(const sampled_pair& pair) noexcept {
        double products = 0;
        double squares = 0;
        for (const sampled& each : pair.sample) {
            if (!pair.is_plain(each.actual, each.expected)) continue;
            const double expected = each.expected * pair.unit;
            const double actual = each.actual * pair.unit;
            products += actual * expected;
            squares += expected * expected;
            offset += actual - expected;
            ++count;
        }
        expected_norm = std::sqrt(squares);
        if (squares != 0) factor = products / squares;
        if (count != 0) offset = offset / count / pair.unit;
    }
};

inline residual residual_of_sample(const sampled_pair& pair, double factor, double offset) noexcept {
    residual left(pair, factor, offset);
    for (const sampled& each : pair.sample) {
        if (!left.add(each.actual, each.expected)) break;
    }
    return left;
}

inline std::optional<diagnosis> scale_or_offset(const sampled_pair& pair) {
    constexpr double fewest_elements = 4;  // Fewer fit a line by chance.
    const linear_fits fit(pair);
    if (fit.count < fewest_elements) return std::nullopt;
    const residual scaled = residual_of_sample(pair, fit.factor, 0);
    const residual moved = residual_of_sample(pair, 1, fit.offset);
    constexpr double sampling_slack = 2;
    const bool is_scale =
        scaled.is_noise(sampling_slack) && (!moved.is_noise(sampling_slack) || scaled.norm() <= moved.norm());
    if (!is_scale && !moved.is_noise(sampling_slack)) return std::nullopt;

    residual left(pair, is_scale ? fit.factor : 1, is_scale ? 0 : fit.offset);
    scan(pair.failed.actual, pair.failed.expected, 0, [&](const tensor_block<double>& next) { return left.add(next); });
    if (!explains(pair, left)) return std::nullopt;
    // What one factor leaves may be within the budget, and still have a pattern of its own.
    if (is_scale && left.norm() > 0.1 * beside_mask(pair.failed.statistics).euclidean * pair.unit) {
        if (auto finer = channel_or_row_scale(pair); finer && finer->cause != "scale") return finer;
    }
    // Rounding errors are not independent, so a fit is not trusted beyond a fraction of their size.
    const double doubt = larger(3 / std::sqrt(fit.count), 0.2);
    if (is_scale && fit.factor == 0) return diagnosis{"scale", "actual is all zeros: 0 x expected"};
    if (is_scale) {
        const double uncertainty = doubt * scaled.norm() / fit.expected_norm +
                                   unit_roundoff(pair.failed.context.precision()) / 4 * std::abs(fit.factor);
        return diagnosis{"scale", concat({"actual is ", factor_text(fit.factor, uncertainty), " x expected"})};
    }
    const double uncertainty = doubt * moved.norm() / std::sqrt(fit.count) / pair.unit;
    return diagnosis{"offset",
                     concat({"actual is expected ", fit.offset < 0 ? "- " : "+ ",
                             text_within(std::abs(fit.offset), larger(uncertainty, 1e-4 * std::abs(fit.offset)))})};
}

/// Tests whether values are those of another tensor after rounding, or truncation, to a type.
class rounding_test {
public:
    rounding_test(const sampled_pair& pair, dtype type) noexcept
        : pair_(pair),
          format_(facts(type)),
          step_(2 * unit_roundoff(type)),
          least_normal_(format_.tiny / step_),
          dropped_bits_((std::uint64_t{1} << (53 - format_.digits)) - 1) {}

    bool operator()(double rounded, double original) const noexcept {
        if (!is_finite(rounded) || !is_finite(original)) return same_nonfinite(rounded, original);
        const double size = std::abs(rounded);
        const bool representable = size >= least_normal_
                                       ? (bits_of(size) & dropped_bits_) == 0 && size <= format_.largest
                                       : size / format_.tiny == std::trunc(size / format_.tiny);
        // A mask may have been added afterwards.
        if (!representable) return !pair_.is_plain(rounded, original) && pair_.agree(rounded, original);
        const double reach = size < std::abs(original) ? step_ * size : step_ / 2 * size;  // Truncation goes further.
        return std::abs(rounded - original) <= reach + format_.tiny + pair_.tolerance;
    }

private:
    const sampled_pair& pair_;
    const dtype_facts& format_;
    double step_;
    double least_normal_;
    std::uint64_t dropped_bits_;
};

inline bool holds_roundings(const sampled_pair& pair, dtype type) {
    const rounding_test is_rounding(pair, type);
    std::size_t changed = 0;
    std::size_t nonzero = 0;
    for (const sampled& each : pair.sample) {
        if (!is_rounding(each.actual, each.expected)) return false;
        if (each.actual == 0 || !pair.is_plain(each.actual, each.expected)) continue;
        ++nonzero;
        changed += each.actual != each.expected ? 1U : 0U;
    }
    // Round numbers fit any type, so it takes many values that were not round before.
    constexpr std::size_t fewest_changed = 4;
    return changed >= larger(fewest_changed, nonzero / 4) &&
           scan(pair.failed.actual, pair.failed.expected, 0, [&](const tensor_block<double>& next) {
               bool all = true;
               for (std::size_t i = 0; i < next.size(); ++i) all = all && is_rounding(next.actual[i], next.expected[i]);
               return all;
           });
}

inline std::optional<diagnosis> precision(const sampled_pair& pair) {
    if (data_of(pair.failed.actual).source->quantised()) return std::nullopt;  // Its few codes fit any type.
    // Coarsest first, since finer types hold the same values.
    for (const dtype type : {dtype::f8_e5m2, dtype::f8_e4m3, dtype::bf16, dtype::f16, dtype::tf32, dtype::f32}) {
        if (facts(type).digits >= facts(pair.failed.context.actual).digits || !holds_roundings(pair, type)) continue;
        return diagnosis{"precision", concat({"the values are ", type == dtype::tf32 ? "TF32" : to_string(type),
                                              " roundings of the expected ones"})};
    }
    return std::nullopt;
}

/// ACTUAL was computed in a narrow type and widened, and is off by no more than that type explains.
inline std::optional<diagnosis> widened(const sampled_pair& pair) {
    const failed_pair& failed = pair.failed;
    constexpr std::size_t fewest_fractions = 32;  // Whole numbers fit any type.
    const auto is_fraction = [](const sampled& each) {
        return is_finite(each.actual) && each.actual != std::trunc(each.actual);
    };
    if (static_cast<std::size_t>(std::count_if(pair.sample.begin(), pair.sample.end(), is_fraction)) < fewest_fractions)
        return std::nullopt;
    for (const dtype type : {dtype::bf16, dtype::f16}) {
        const error_statistics& part = beside_mask(failed.statistics);
        if (unit_roundoff(type) <= unit_roundoff(failed.context.precision()) ||
            !limits_for(part, budget_of(type), 0).admit(part))
            continue;
        const rounding_test is_rounding(pair, type);
        bool expected_fits = true;
        const bool actual_fits = scan(failed.actual, failed.expected, 0, [&](const tensor_block<double>& next) {
            const auto fits = [&](double value) { return is_rounding(value, value); };
            expected_fits = expected_fits && std::all_of(next.expected.begin(), next.expected.end(), fits);
            return std::all_of(next.actual.begin(), next.actual.end(), fits);
        });
        // Against a finer reference, more than a few roundings may as well be another fault.
        if (!actual_fits || (!expected_fits && part.rel_l2 > 2 * unit_roundoff(type))) continue;
        return diagnosis{"precision",
                         concat({expected_fits ? "both sides hold only " : "actual holds only ", to_string(type),
                                 " values, whose rounding explains the error; if they "
                                 "were widened for saving, say --precision ",
                                 to_string(type)})};
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
