/// The bodies of write/png.hpp. Opt-in: link assay::png.
#pragma once

#include <assay/write/detail/chart/line_chart.hpp>
#include <assay/write/detail/chart/raster.hpp>
#include <assay/write/png.hpp>

#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API png_writer::png_writer(output destination, const chart_options& options)
    : any_writer(detail::chart::chart_encoder(std::move(destination), options, detail::chart::png_file)) {}

}  // namespace assay::inline ASSAY_ABI
