/// The check job: judges a fresh log against a baseline by rules, with a row for each test case.
///
///     const assay::check_rules rules{{{"learns", {"loss={{float,tolerance=1%}}"}}}};
///     assay::check_log("run.log", "baseline.txt", rules, assay::pretty_writer(std::cout));
///
/// Each case streams both logs by itself, so memory does not grow with them. Standard library only.
#pragma once

#include <assay/baseline/check_rules.hpp>
#include <assay/baseline/log_comma.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

struct check_options {
    bool first_placeholder_only = false;  ///< Of a pattern's first match on a line; the rest need only be numbers.
    log_comma comma = log_comma::unknown;
    std::size_t threads = 0;  ///< 0 is one a core.
    progress_callback progress{};
};

/// A case passes when it selects at least one line, as many in both logs, and each pair's numbers agree.
ASSAY_API summary check_log(const std::filesystem::path& log, const std::filesystem::path& baseline,
                            const check_rules& rules, writer_ref writer, const check_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/check.hpp>
#endif
