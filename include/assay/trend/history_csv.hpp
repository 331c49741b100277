/// A history as CSV: a header, then a row for each run, with its date, commit or index in the first column.
///
///     const assay::history nights = assay::read_csv_history("times.csv");
///
/// An empty cell or `nan` is a gap. Standard library only.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/trend/history.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

ASSAY_API history read_csv_history(const std::filesystem::path& path, const history_options& options = {});

ASSAY_API void write_csv_history(const history& runs, output destination);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/history_csv.hpp>
#endif
