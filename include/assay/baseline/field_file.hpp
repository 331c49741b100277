/// Reads log fields from a JSON file. Opt-in: link assay::json.
///
///     {"loss": "loss=(\\S+)",
///      "best": {"pattern": "acc=(\\S+)", "type": "real", "keep": "max", "unit": "%", "required": true}}
#pragma once

#include <assay/baseline/log_field.hpp>
#include <assay/core/detail/linkage.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

ASSAY_API std::vector<log_field> read_log_fields(const std::filesystem::path& path);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/field_file.hpp>
#endif
