/// The thresholds of msprobe, which ignore type and scale.
#pragma once

#include <assay/tensor/detail/judge/wording.hpp>

namespace assay::inline ASSAY_ABI {

/// Fails when the largest error is over 1, the cosine is under 0.9, or it is under 0.99 with an error over 0.001.
struct msprobe_rule {
    [[nodiscard]] static judgement judge(const tensor_statistics& measured, const pair_context&) {
        const bool has_cosine = measured.count != 0 && !detail::is_nan(measured.cosine);
        const bool doubtful = has_cosine && measured.cosine < 0.99;
        judgement made{.max_abs_limit = doubtful ? 0.001 : 1, .limit_source = "msprobe's thresholds"};
        if (has_cosine && measured.cosine < 0.9) {
            made.reason = "cosine " + detail::rounded_text(measured.cosine, 6) + " is under its limit 0.9";
        } else if (measured.max_abs_err > *made.max_abs_limit) {
            made.reason = detail::over_limit_text("max_abs_err", measured.max_abs_err, *made.max_abs_limit);
            if (doubtful) made.reason += ", with cosine " + detail::rounded_text(measured.cosine, 6) + " under 0.99";
        }
        made.passed = made.reason.empty();
        return made;
    }
};

}  // namespace assay::inline ASSAY_ABI
