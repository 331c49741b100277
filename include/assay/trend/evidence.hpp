/// Keeps, of each series' best log, what explains its time.
///
///     const auto failures = assay::write_evidence(tonight, "reports");  // writes reports/bert.excerpt.txt
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/trend/excerpt.hpp>
#include <assay/trend/measure_logs.hpp>
#include <assay/trend/mindspore.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct evidence_options {
    excerpt_options excerpt{};
    std::optional<log_reduction> phases{};  ///< Also write the phases of MindSpore's profile.
    std::vector<std::string> higher_is_better{};
    std::vector<std::string> lower_is_better{};
};

/// Writes SERIES.excerpt.txt and, if asked, SERIES.phases.csv into `folder`, which it creates. Returns a measurement
/// with the verdict `error` for each series where that failed, so that recording can go on and report it.
[[nodiscard]] ASSAY_API std::vector<measurement> write_evidence(std::span<const measurement> measurements,
                                                                const std::filesystem::path& folder,
                                                                const evidence_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/evidence.hpp>
#endif
