/// The check job as `assay check` runs it: chooses the baseline and the rules, then checks or updates.
/// Opt-in: link assay::yaml. Needs the headers of Boost.Regex.
///
///     assay::run_check("run.log", {.test = "tests/mnist", .platform = {{"device", "gpu"}}}, writer);
#pragma once

#include <assay/baseline/log_comma.hpp>
#include <assay/baseline/update.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// The members are named after the flags of `assay check`, and so are those that errors speak of.
struct check_request {
    std::optional<std::filesystem::path> baseline{};
    std::optional<std::filesystem::path> rules{};
    std::optional<std::filesystem::path> test{};  ///< A folder, which gives whichever of those two is not named.
    assay::platform platform{};                   ///< For cntk_naming. The default "os" is this one.
    std::vector<tag> axes{};                      ///< Instead of a platform: axes of your own, in order of rank.
    bool update = false;

    // Only without rules.
    std::optional<double> rtol{};
    std::optional<double> atol{};
    std::vector<std::string> ignore{};
    bool mask_timings = true;

    bool first_placeholder_only = false;  ///< Only with rules.
    log_comma comma = log_comma::unknown;
    std::size_t threads = 0;  ///< 0 is one a core.
    progress_callback progress{};
};

struct check_files {
    update_target baseline{};
    std::optional<std::filesystem::path> rules{};
};

/// The files that run_check() will use. Throws if there is no baseline to read, or the request contradicts itself.
ASSAY_API check_files choose_check_files(const check_request& request);

/// update_baseline() for an update; else check_log() if there are rules; else check_lines().
ASSAY_API summary run_check(const std::filesystem::path& log, const check_request& request, writer_ref writer);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/run_check.hpp>
#endif
