/// Judges a quantised tensor by the error that its own scales explain. docs/formats.md derives the figures.
#pragma once

#include <assay/tensor/detail/judge/quantisation_fit.hpp>
#include <assay/tensor/detail/judge/rounding.hpp>
#include <assay/tensor/detail/judge/wording.hpp>
#include <assay/tensor/detail/source/quantised_source.hpp>
#include <assay/tensor/tensor.hpp>

#include <cmath>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Rounding is off by half a step. A quantiser that searches for the best scale also cuts the largest values off.
inline constexpr double most_quantisation_steps = 2;
inline constexpr double quantisation_margin = 1.5;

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
        fit.usual_noise = std::hypot(fit.usual_noise, side->format().usual_noise);
    }
    if (figures.max_abs_err == 0) return fit;

    constexpr std::size_t step = 1 << 14;
    const double rounding = 2 * unit_roundoff(pair.precision());
    std::vector<double> values(2 * step);
    std::vector<double> reach;
    double squared_steps = 0;
    double worst_share = 0;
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
        for (std::size_t i = 0; i < count; ++i) {
            const double off = std::abs(values[i] - values[step + i]);
            const double limit = reach[i] + rounding * std::abs(values[step + i]);
            if (!is_finite(off) || off <= worst_share * limit) continue;
            worst_share = off / limit;
            fit.worst.position = position + i;
            fit.worst.actual = {values[i]};
            fit.worst.expected = {values[step + i]};
            fit.worst_limit = limit;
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
    const double limit = std::hypot(noise * (quantisation_margin + chance), rounding);
    const double gain_limit = noise / 3 + chance * figures.rel_l2 + rounding / 2;
    const double worst_error = std::abs(fit.worst.actual.real - fit.worst.expected.real);
    judgement made{.rel_l2_limit = limit, .limit_source = fit.formats + " quantisation"};
    if (figures.size != 0 && figures.nonfinite.both_nan == figures.size) {
        made.reason = "every element is NaN on both sides";
    } else if (figures.max_abs_err != 0 && !(is_finite(figures.rel_l2) && figures.rel_l2 <= limit)) {
        made.reason = over_limit_text("rel_l2", figures.rel_l2, limit);
    } else if (worst_error > fit.worst_limit) {
        made.reason = over_limit_text("an element's error", worst_error, fit.worst_limit);
        made.offender = fit.worst;
    } else if (figures.max_abs_err != 0 && gain_error(figures) > gain_limit) {
        made.reason = over_limit_text("the common factor's error", gain_error(figures), gain_limit);
    }
    made.passed = made.reason.empty();
    return made;
}

}  // namespace assay::inline ASSAY_ABI::detail
