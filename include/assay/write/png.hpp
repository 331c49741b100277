/// The series of a report's rows as a line chart in PNG. A report without series is an error.
/// Opt-in: link assay::png.
///
///     assay::png_writer writer(assay::output::atomic_file("times.png"), {.title = "Compile time"});
///
/// It needs no system font. The built-in one covers Latin-1 and shows other characters as boxes; SVG shows them all.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/chart_options.hpp>
#include <assay/write/compose.hpp>

namespace assay::inline ASSAY_ABI {

class png_writer : public any_writer {
public:
    ASSAY_API explicit png_writer(output destination, const chart_options& options = {});
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/png.hpp>
#endif
