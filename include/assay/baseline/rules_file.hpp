/// Reads check rules from a testcases.yml. Opt-in: link assay::yaml.
///
///     testCases:
///       Loss must match:
///         patterns:
///           - loss = {{float,tolerance=1%}}
///
/// Keys that belong to a test runner, such as tags and dataDir, are ignored.
#pragma once

#include <assay/baseline/check_rules.hpp>
#include <assay/core/detail/linkage.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

ASSAY_API check_rules read_check_rules(const std::filesystem::path& path);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/rules_file.hpp>
#endif
