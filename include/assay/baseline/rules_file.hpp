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
#include <assay/baseline/detail/rules_reader.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

inline check_rules read_check_rules(const std::filesystem::path& path) {
    return detail::baseline::rules_reader().read(text_reader(path));
}

}  // namespace assay::inline ASSAY_ABI
