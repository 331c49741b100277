/// The bodies of write/svg.hpp.
#pragma once

#include <assay/write/detail/chart/line_chart.hpp>
#include <assay/write/detail/chart/svg.hpp>
#include <assay/write/svg.hpp>

#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API svg_writer::svg_writer(output destination, const chart_options& options)
    : any_writer(detail::chart::chart_encoder(std::move(destination), options, detail::chart::svg_file)) {}

}  // namespace assay::inline ASSAY_ABI
