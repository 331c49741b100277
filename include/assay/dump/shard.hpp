/// Says which share of a comparison is this process's. Standard library only.
///
///     options.shard = assay::parse_shard("3/8");
///     options.shard = assay::shard_from_environment();  // under mpirun or srun
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>
#include <assay/core/report.hpp>

#include <filesystem>
#include <string_view>

namespace assay::inline ASSAY_ABI {
/// Reads "I/N", with I from 0.
ASSAY_API shard parse_shard(std::string_view text);

/// `path` with the shard's index in place of each "{shard}".
ASSAY_API std::filesystem::path path_for_shard(const std::filesystem::path& path, const shard& share);

/// Reads what Open MPI, MPICH or Slurm tell a process. Each task of a job array may itself launch several.
ASSAY_API shard shard_from_environment();

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/shard.hpp>
#endif
