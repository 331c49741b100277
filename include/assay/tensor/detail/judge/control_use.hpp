/// What became of one control of a pair.
#pragma once

#include <assay/core/version.hpp>

namespace assay::inline ASSAY_ABI::detail {

enum class control_use {
    used,
    identical,   ///< To the reference, so it shows no noise.
    missing,     ///< Or unreadable, or of another shape.
    too_fine,    ///< Of a finer type than the tensor that is judged.
    nonfinite,   ///< Its NaNs and infinities are not the reference's.
    outvoted,    ///< So far off that anything would pass, while another control is not.
    sketched,    ///< It is a fingerprint, and the pair has values.
    too_coarse,  ///< It is stored in a fingerprint, and was of a coarser type than the tensor that is judged.
    of_actual,   ///< It is stored in ACTUAL's fingerprint, so it may hold the very fault that is sought.
};

}  // namespace assay::inline ASSAY_ABI::detail
