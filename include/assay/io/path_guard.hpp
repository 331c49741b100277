/// Keeps a run from writing over what it reads, or to one file twice, however the paths are spelled or linked.
///
///     assay::path_guard guard;
///     guard.reads("old.csv");
///     guard.writes_report("./old.csv");  // throws
#pragma once

#include <assay/core/detail/linkage.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// The functions may be called in any order. Each throws assay::error as soon as two paths clash.
class path_guard {
public:
    /// A file or a folder. An empty path is ignored.
    ASSAY_API void reads(const std::filesystem::path& input);
    ASSAY_API void writes(const std::filesystem::path& written);

    /// As writes(), and also refuses a file that a job might read from an input folder, unless it is an earlier report.
    ASSAY_API void writes_report(const std::filesystem::path& written);

private:
    std::vector<std::filesystem::path> inputs_;
    std::vector<std::filesystem::path> outputs_;
    std::vector<std::filesystem::path> outputs_that_hold_data_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/io/detail/impl/path_guard.hpp>
#endif
