/// The bodies of dump/fingerprint.hpp.
#pragma once

#include <assay/dump/detail/fingerprint/fingerprint_run.hpp>
#include <assay/dump/fingerprint.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API summary fingerprint(const std::filesystem::path& run, const std::filesystem::path& file, writer_ref writer,
                              const dump_options& options) {
    return fingerprint(dump_run{run}, file, writer, options);
}

ASSAY_API summary fingerprint(const dump_run& run, const std::filesystem::path& file, writer_ref writer,
                              const dump_options& options) {
    return detail::fingerprint_run(run, file, writer, options).run();
}

}  // namespace assay::inline ASSAY_ABI
