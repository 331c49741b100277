/// The built-in diagnoses. docs/diagnosis.md says what each one means.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI {

/// The default diagnosis policy. Nothing when no known pattern explains the error.
ASSAY_API std::optional<diagnosis> diagnose(const failed_pair& pair);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/diagnose.hpp>
#endif
