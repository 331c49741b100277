/// Which controls of a pair count, and the noise that they set.
#pragma once

#include <assay/tensor/detail/fingerprint/sketch.hpp>
#include <assay/tensor/detail/judge/control_use.hpp>
#include <assay/tensor/detail/judge/controls.hpp>

#include <optional>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct measured_control {
    control_use use;
    measured_noise noise{};
};

inline measured_control control_shown_by(const tensor_statistics& shown) noexcept {
    if (shown.nonfinite.mismatched != 0) return {control_use::nonfinite};
    if (shown.max_abs_err == 0) return {control_use::identical};
    return {control_use::used, noise_shown_by(shown)};
}

constexpr bool is_too_fine(dtype control, dtype actual, dtype expected, const pair_context& context) noexcept {
    const double roundoff = unit_roundoff(actual);
    return unit_roundoff(control) < roundoff && unit_roundoff(expected) < roundoff && !context.compute;
}

/// What can be told of a control before it is read.
inline control_use use_of(const std::optional<tensor>& control, const tensor& actual, const tensor& expected,
                          const pair_context& context) {
    if (!control || control->shape() != expected.shape()) return control_use::missing;
    if (is_sketched(*control) && !is_sketched(actual) && !is_sketched(expected)) return control_use::sketched;
    return is_too_fine(control->type(), actual.type(), expected.type(), context) ? control_use::too_fine
                                                                                 : control_use::used;
}

/// The noise is the loudest control's, but for one that leaves nothing to judge where another is far quieter.
inline std::vector<control_use> take_noise(std::span<const measured_control> controls, pair_context& context) {
    std::vector<control_use> uses;
    double quietest = hopeless_limit;
    for (const measured_control& each : controls) {
        if (each.use == control_use::used) quietest = smaller(quietest, each.noise.rel_l2);
    }
    for (const measured_control& each : controls) {
        const double noise = each.noise.rel_l2;
        const bool is_outvoted = noise_margin * noise >= hopeless_limit && noise > noise_margin * quietest &&
                                 noise_margin * quietest < hopeless_limit;
        uses.push_back(is_outvoted ? control_use::outvoted : each.use);
        if (uses.back() == control_use::used)
            context.noise = louder(context.noise.value_or(measured_noise{}), each.noise);
    }
    return uses;
}

/// Stored noise outlives the run that it was meant for, so it must be of the judged run's precision.
/// Returns `used` too if neither side has any.
inline control_use take_stored_noise(const tensor& actual, const tensor& expected, pair_context& context) {
    const std::optional<stored_noise> stored = noise_stored_with(expected);
    if (!stored) return noise_stored_with(actual) ? control_use::of_actual : control_use::used;
    if (unit_roundoff(stored->control_type) > unit_roundoff(context.precision())) return control_use::too_coarse;
    if (is_too_fine(stored->control_type, context.actual, context.expected, context)) return control_use::too_fine;
    context.noise = louder(context.noise.value_or(measured_noise{}), stored->noise);
    return control_use::used;
}

}  // namespace assay::inline ASSAY_ABI::detail
