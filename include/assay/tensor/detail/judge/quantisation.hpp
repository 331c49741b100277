/// Judges a quantised tensor by the error that its own scales explain. docs/verdicts.md derives the figures.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/tensor/detail/judge/controls.hpp>
#include <assay/tensor/detail/judge/quantisation_fit.hpp>
#include <assay/tensor/detail/judge/rounding.hpp>
#include <assay/tensor/detail/judge/wording.hpp>
#include <assay/tensor/detail/source/quantised_source.hpp>
#include <assay/tensor/tensor.hpp>

#include <cmath>
#include <optional>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t quantisation_stretch = 256;

inline double worst_error(const quantisation_fit& fit) noexcept {
    return std::abs(fit.worst.actual.real - fit.worst.expected.real);
}

/// Keeps the element of this stretch that is furthest over its limit, if no earlier one was further. An importance
/// matrix lets a quantiser give up single elements altogether, but not a quarter of a stretch.
inline void note_worst(quantisation_fit& fit, std::uint64_t position, const double* actual, const double* expected,
                       std::span<const double> limits) noexcept {
    const auto is_over = [&](std::size_t i) {
        const double off = std::abs(actual[i] - expected[i]);
        return off > limits[i] && is_finite(off);
    };
    std::size_t over = 0;
    for (std::size_t i = 0; i < limits.size(); ++i) over += is_over(i) ? 1U : 0U;
    if (over < (fit.is_weighted ? quantisation_stretch / 4 : 1)) return;
    for (std::size_t i = 0; i < limits.size(); ++i) {
        if (!is_over(i)) continue;
        const double off = std::abs(actual[i] - expected[i]);
        fit.excess = larger(fit.excess, off - limits[i]);
        if (off * fit.worst_limit < worst_error(fit) * limits[i]) continue;
        fit.worst.position = position + i;
        fit.worst.actual = {actual[i]};
        fit.worst.expected = {expected[i]};
        fit.worst_limit = limits[i];
    }
}

inline std::vector<const quantised_source*> quantised_sides(const tensor& actual, const tensor& expected) {
    std::vector<const quantised_source*> sides;
    for (const tensor* side : {&actual, &expected}) {
        if (const quantised_source* source = data_of(*side).source->quantised()) sides.push_back(source);
    }
    return sides;
}

inline quantisation_fit fit_of_formats(std::span<const quantised_source* const> sides) {
    quantisation_fit fit;
    for (const quantised_source* side : sides) {
        if (fit.formats != side->format().name)
            fit.formats += concat({fit.formats.empty() ? "" : " and ", side->format().name});
        fit.is_weighted = fit.is_weighted || side->is_weighted();
        fit.usual_noise = std::hypot(fit.usual_noise, side->format().usual_noise);
    }
    return fit;
}

/// The nearest value that a block with this scale can hold, or `other` if that is as near. A scale that is not fitted
/// to the values can round most of them one way, which would look like a factor. A scale of 0 leaves the value alone.
inline double as_mxfp4(double value, double scale, double other) noexcept {
    if (scale == 0 || !is_finite(scale)) return value;
    const double size = smaller(std::abs(value) / scale, 6.0);
    const double width = size < 2 ? 0.5 : size < 4 ? 1 : 2;
    const double nearest = std::copysign(std::round(size / width) * width * scale, value);
    return std::abs(other - value) == std::abs(nearest - value) ? other : nearest;
}

/// What the blocks say of each element of a range.
struct element_bounds {
    std::vector<double> reach{};     ///< How far off it may be.
    std::vector<double> mx_scale{};  ///< The smaller, if both sides have one.
    double squared_steps = 0;        ///< Of all ranges so far.

    void add(const quantised_source& side, std::uint64_t position) {
        const auto add_block = [&](const decoded_block& block, std::size_t first, std::size_t size, std::size_t done) {
            for (std::size_t i = 0; i < size; ++i) {
                const double width = block.steps[first + i];
                reach[done + i] += side.format().most_steps * width + double{block.slack};
                squared_steps += is_finite(width) ? width * width : 0;
                double& scale = mx_scale[done + i];
                if (block.mx_scale > 0 && (scale == 0 || double{block.mx_scale} < scale)) scale = block.mx_scale;
            }
        };
        side.each_block(position, reach.size(), add_block);
    }
};

/// Reads both sides. Each element may be off by `allowance` more than its steps explain.
inline quantisation_fit fit_steps(const tensor& actual, const tensor& expected, const pair_context& pair,
                                  double allowance) {
    const std::vector<const quantised_source*> sides = quantised_sides(actual, expected);
    quantisation_fit fit = fit_of_formats(sides);
    constexpr std::size_t step = 1 << 14;
    const double rounding = 2 * unit_roundoff(pair.precision());
    std::vector<double> values(2 * step);
    element_bounds bounds;
    double along = 0;
    double squares = 0;
    for (std::uint64_t position = 0; position < actual.size(); position += step) {
        const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(step, actual.size() - position));
        actual.read(position, {values.data(), count});
        expected.read(position, {values.data() + step, count});
        bounds.reach.assign(count, underflow_step(pair) + allowance);
        bounds.mx_scale.assign(count, 0);
        for (const quantised_source* side : sides) bounds.add(*side, position);
        for (std::size_t i = 0; i < count; ++i) {
            bounds.reach[i] += rounding * std::abs(values[step + i]);
            if (!is_finite(values[i] - values[step + i])) continue;
            const double wanted = as_mxfp4(values[step + i], bounds.mx_scale[i], values[i]);
            along += (as_mxfp4(values[i], bounds.mx_scale[i], wanted) - wanted) * wanted;
            squares += wanted * wanted;
        }
        for (std::size_t first = 0; first < count; first += quantisation_stretch) {
            note_worst(fit, position + first, &values[first], &values[step + first],
                       {&bounds.reach[first], smaller(quantisation_stretch, count - first)});
        }
    }
    fit.noise_norm = std::sqrt(bounds.squared_steps / 12);  // Rounding to a step leaves an error uniform within it.
    fit.is_unbiased = sides.size() == 1 && fit.formats == "MXFP4";
    fit.gain_error = squares == 0 ? 0 : std::abs(along / squares);
    return fit;
}

/// Nothing unless a side is quantised. It reads both once more, and each control whose index `is_used`: what one of
/// those is off by beyond its own steps is noise.
inline std::optional<quantisation_fit> fit_quantisation(const tensor& actual, const tensor& expected,
                                                        const tensor_statistics& figures, const pair_context& pair,
                                                        std::span<const std::optional<tensor>> controls,
                                                        function_ref<bool(std::size_t)> is_used) {
    const std::vector<const quantised_source*> sides = quantised_sides(actual, expected);
    if (sides.empty() || is_complex(actual.type()) || is_complex(expected.type())) return std::nullopt;
    if (figures.max_abs_err == 0) return fit_of_formats(sides);
    double excess = 0;
    for (std::size_t i = 0; i < controls.size(); ++i) {
        const std::optional<tensor>& control = controls[i];
        if (control && is_used(i)) excess = larger(excess, fit_steps(*control, expected, pair, 0).excess);
    }
    return fit_steps(actual, expected, pair, noise_margin * excess);
}

/// Figures of the whole tensor, and so the controls' too, cannot see a few wrong blocks in this much noise.
inline bool has_wrong_block(const quantisation_fit& fit) noexcept { return worst_error(fit) > fit.worst_limit; }

/// Nothing is passed on to later tensors: each is quantised on its own. With controls, call it for a wrong block only.
inline judgement judge_quantised(const quantisation_fit& fit, const tensor_statistics& figures,
                                 const pair_context& pair) {
    // Scales that are far too large would explain any error, so the format's usual noise sets a ceiling.
    const double norm = figures.expected.l2norm;
    const double noise = norm == 0 ? 0 : smaller(fit.noise_norm / norm, 2 * fit.usual_noise);
    const double rounding = 2 * unit_roundoff(pair.precision());
    // The error of a few elements is one draw, and may also look like a factor.
    const double chance = norm == 0 ? 0 : 2 * largest_magnitude(figures.expected) / norm;
    const double margin = fit.is_weighted ? 2 : 1.5;
    const double limit = std::hypot(noise * (margin + chance), rounding);
    const double gain_limit = noise / (fit.is_weighted   ? 2
                                       : fit.is_unbiased ? 8
                                                         : 3) +
                              chance * figures.rel_l2 + rounding / 2;
    judgement made{.rel_l2_limit = limit, .limit_source = fit.formats + " quantisation"};
    if (figures.size != 0 && figures.nonfinite.both_nan == figures.size) {
        made.reason = "every element is NaN on both sides";
    } else if (!pair.noise && figures.max_abs_err != 0 && (!is_finite(figures.rel_l2) || figures.rel_l2 > limit)) {
        made.reason = over_limit_text("rel_l2", figures.rel_l2, limit);
    } else if (has_wrong_block(fit)) {
        made.reason = over_limit_text("an element's error", worst_error(fit), fit.worst_limit);
        made.offender = fit.worst;
    } else if (fit.gain_error > gain_limit) {
        made.reason = over_limit_text("the common factor's error", fit.gain_error, gain_limit);
    }
    made.passed = made.reason.empty();
    return made;
}

}  // namespace assay::inline ASSAY_ABI::detail
