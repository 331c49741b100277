/// Histories in files of either format, CSV or xlsx. Opt-in: link assay::xlsx.
///
///     const assay::history nights = assay::read_history("times.xlsx");
///     assay::write_history(nights, "times.csv");
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>
#include <assay/trend/history_csv.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

/// The content tells the format. A pipe is read as CSV.
ASSAY_API history read_history(const std::filesystem::path& path, const history_options& options = {});

/// The ending tells the format. The file is replaced all at once.
ASSAY_API void write_history(const history& runs, const std::filesystem::path& path);

/// Copies a history to a file of the other format. It never replaces a file, which might be a newer history.
/// The report has a row for each series.
ASSAY_API summary convert_history(const std::filesystem::path& source, const std::filesystem::path& target,
                                  writer_ref writer, const history_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/history_file.hpp>
#endif
