/// msprobe's API-level dumps: `step{S}/rank{R}/dump.json`, with statistics, checksums, or npy files beside it in
/// dump_tensor_data. One step's folder, one rank's folder or one dump.json is also a dump. Opt-in: link assay::json.
///
///     assay::compare_dumps("npu_dump", "gpu_dump", writer, {.layouts = {assay::api_layout()}});
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {
/// Names are `{call}.input.{i}`, `{call}.output.{i}` and `{call}.parameters.{name}`, in the order of recording.
class api_layout {
public:
    [[nodiscard]] static bool recognizes(const std::filesystem::path& root) { return !parts(root).empty(); }
    [[nodiscard]] ASSAY_API static std::vector<dump_part> parts(const std::filesystem::path& root);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/api_layout.hpp>
#endif
