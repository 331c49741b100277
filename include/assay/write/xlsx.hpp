/// A report as a workbook: the rows with CSV's columns, typed and coloured by verdict, then a sheet with the summary.
/// Opt-in: link assay::xlsx.
///
///     assay::xlsx_writer writer(assay::output::atomic_file("report.xlsx"));
///
/// Memory is constant: rows wait in the temporary folder. NaN and infinities are the texts "nan", "inf" and "-inf".
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/compose.hpp>

#include <cstddef>

namespace assay::inline ASSAY_ABI {

struct xlsx_options {
    /// By default, all that a sheet holds. More go to "Report 2", "Report 3" and so on.
    std::size_t max_rows_per_sheet = 1'048'575;
};

class xlsx_writer : public any_writer {
public:
    ASSAY_API explicit xlsx_writer(output destination, const xlsx_options& options = {});
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/xlsx.hpp>
#endif
