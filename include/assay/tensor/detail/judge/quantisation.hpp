/// Judges a quantised tensor by the error that its own scales explain. docs/formats.md derives the figures.
#pragma once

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

/// Rounding is off by half a step. A quantiser that searches for the best scale also cuts the largest values off.
inline constexpr double most_quantisation_steps = 2;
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
        if (!is_over(i) || std::abs(actual[i] - expected[i]) * fit.worst_limit < worst_error(fit) * limits[i]) continue;
        fit.worst.position = position + i;
        fit.worst.actual = {actual[i]};
        fit.worst.expected = {expected[i]};
        fit.worst_limit = limits[i];
    }
}

/// Nothing unless a side is quantised. It reads both once more.
inline std::optional<quantisation_fit> fit_quantisation(const tensor& actual, const tensor& expected,
                                                        const tensor_statistics& figures, const pair_context& pair) {
    std::vector<const quantised_source*> sides;
    for (const tensor* side : {&actual, &expected}) {
        if (const quantised_source* source = data_of(*side).source->quantised()) sides.push_back(source);
    }
    if (sides.empty() || is_complex(actual.type()) || is_complex(expected.type())) return std::nullopt;
    quantisation_fit fit;
    for (const quantised_source* side : sides) {
        if (fit.formats != side->format().name)
            fit.formats += concat({fit.formats.empty() ? "" : " and ", side->format().name});
        fit.is_weighted = fit.is_weighted || side->is_weighted();
        fit.usual_noise = std::hypot(fit.usual_noise, side->format().usual_noise);
    }
    if (figures.max_abs_err == 0) return fit;

    constexpr std::size_t step = 1 << 14;
    const double rounding = 2 * unit_roundoff(pair.precision());
    std::vector<double> values(2 * step);
    std::vector<double> reach;
    double squared_steps = 0;
    for (std::uint64_t position = 0; position < actual.size(); position += step) {
        const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(step, actual.size() - position));
        actual.read(position, {values.data(), count});
        expected.read(position, {values.data() + step, count});
        reach.assign(count, underflow_step(pair));
        const auto add_block = [&](const decoded_block& block, std::size_t first, std::size_t size, std::size_t done) {
            for (std::size_t i = 0; i < size; ++i) {
                const double width = block.steps[first + i];
                reach[done + i] += most_quantisation_steps * width + double{block.slack};
                squared_steps += is_finite(width) ? width * width : 0;
            }
        };
        for (const quantised_source* side : sides) side->each_block(position, count, add_block);
        for (std::size_t i = 0; i < count; ++i) reach[i] += rounding * std::abs(values[step + i]);
        for (std::size_t first = 0; first < count; first += quantisation_stretch) {
            note_worst(fit, position + first, &values[first], &values[step + first],
                       {&reach[first], smaller(quantisation_stretch, count - first)});
        }
    }
    fit.noise_norm = std::sqrt(squared_steps / 12);  // Rounding to a step leaves an error that is uniform within it.
    return fit;
}

/// Nothing is passed on to later tensors: each is quantised on its own.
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
    const double gain_limit = noise / (fit.is_weighted ? 2 : 3) + chance * figures.rel_l2 + rounding / 2;
    judgement made{.rel_l2_limit = limit, .limit_source = fit.formats + " quantisation"};
    if (figures.size != 0 && figures.nonfinite.both_nan == figures.size) {
        made.reason = "every element is NaN on both sides";
    } else if (figures.max_abs_err != 0 && (!is_finite(figures.rel_l2) || figures.rel_l2 > limit)) {
        made.reason = over_limit_text("rel_l2", figures.rel_l2, limit);
    } else if (worst_error(fit) > fit.worst_limit) {
        made.reason = over_limit_text("an element's error", worst_error(fit), fit.worst_limit);
        made.offender = fit.worst;
    } else if (figures.max_abs_err != 0 && gain_error(figures) > gain_limit) {
        made.reason = over_limit_text("the common factor's error", gain_error(figures), gain_limit);
    }
    made.passed = made.reason.empty();
    return made;
}

}  // namespace assay::inline ASSAY_ABI::detail
