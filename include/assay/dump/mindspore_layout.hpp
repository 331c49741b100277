/// MindSpore's graph dumps, of tensors or of statistics:
///
///     rank_{R}/{net}/{graph}/{step}/                   MindSpore's own
///     rank_{R}/{time}/step_{S}/                        adump
///     {time}/{device}/{model}/[{model_id}/]{step}/     the vendor runtime's
///
/// One rank's folder, one step's folder or one statistic.csv is also a dump, without the rank or the step.
/// compare_dumps() tries it unasked.
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {
struct mindspore_layout {
    [[nodiscard]] static bool recognizes(const std::filesystem::path& root) { return !parts(root).empty(); }

    [[nodiscard]] ASSAY_API static std::vector<dump_part> parts(const std::filesystem::path& root);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/mindspore_layout.hpp>
#endif
