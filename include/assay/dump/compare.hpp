/// Compares two tensor files or dump trees. Standard library only.
///
///     const assay::summary totals = assay::compare_dumps("npu_dump", "gpu_dump", assay::pretty_writer(std::cout));
///
/// It reads captures, npy files and MindSpore's graph dumps by itself. all_layouts.hpp has the formats that need
/// linking.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/dump/capture_layout.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/dump/mindspore_layout.hpp>
#include <assay/dump/plain_layout.hpp>
#include <assay/dump/shard.hpp>
#include <assay/tensor/diagnose.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {
/// A bad file is an error row, and so is finding nothing to compare. Throws if a side does not exist, or
/// if neither has any of the ranks and steps that were asked for.
ASSAY_API summary compare_dumps(const std::filesystem::path& actual, const std::filesystem::path& expected,
                                writer_ref writer, const dump_options& options = {});
ASSAY_API summary compare_dumps(const dump_run& actual, const dump_run& expected, writer_ref writer,
                                const dump_options& options = {});

/// What compare_dumps() would find at `root`, by the layouts in `options`.
ASSAY_API std::vector<dump_part> dump_parts(const std::filesystem::path& root, const dump_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/compare.hpp>
#endif
