/// The series of a report's rows as a line chart in SVG. A report without series is an error.
///
///     assay::svg_writer writer(assay::output::atomic_file("times.svg"), {.title = "Compile time"});
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/chart_options.hpp>
#include <assay/write/compose.hpp>

namespace assay::inline ASSAY_ABI {

class svg_writer : public any_writer {
public:
    ASSAY_API explicit svg_writer(output destination, const chart_options& options = {});
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/svg.hpp>
#endif
