/// A report as one web page that needs no network: the verdict and the row to read first, plots, the attachments, and
/// a table to sort, filter and search.
///
///     assay::html_writer writer(assay::output::atomic_file("report.html"));
///
/// Rows stream into the page as data. What stands above them on the screen is written at the end.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/compose.hpp>
#include <assay/write/html_options.hpp>

namespace assay::inline ASSAY_ABI {

class html_writer : public any_writer {
public:
    ASSAY_API explicit html_writer(output destination, const html_options& options = {});
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/html.hpp>
#endif
