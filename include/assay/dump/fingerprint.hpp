/// Keeps a run in a file of at most 4 KiB a tensor, which compare_dumps() takes as either side. Standard library only.
///
///     assay::fingerprint("reference/", "model.fingerprint", assay::pretty_writer(std::cout));
///     assay::compare_dumps("tonight/", "model.fingerprint", assay::pretty_writer(std::cout));
#pragma once

#include <assay/dump/compare.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

/// `run` is anything that compare_dumps() reads, and the `options` that choose and read tensors count as they do there.
/// With `controls`, each tensor's noise is stored too. The report has a row for each tensor; if any is an error, the
/// file is not written. Throws if `file` exists and is no fingerprint.
ASSAY_API summary fingerprint(const std::filesystem::path& run, const std::filesystem::path& file, writer_ref writer,
                              const dump_options& options = {});
ASSAY_API summary fingerprint(const dump_run& run, const std::filesystem::path& file, writer_ref writer,
                              const dump_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/fingerprint.hpp>
#endif
