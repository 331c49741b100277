/// The look of the line chart that svg_writer and png_writer draw: the series of a report's rows along its axis.
///
///     assay::chart_options options{.title = "Compile time", .width = 2400, .height = 800};
///
/// Series of one unit and like size share a panel. Where there are too many, those of failed rows go first, and the
/// chart says how many it left out.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <string>

namespace assay::inline ASSAY_ABI {

struct chart_options {
    std::string title{};
    std::size_t width = 1600;  ///< In pixels. Text and lines grow with it.
    std::size_t height = 0;    ///< 0: as much as the panels need.
    std::string x_title{};     ///< By default the axis' name.
    std::string y_title{};     ///< By default the series' unit.
    std::size_t max_series = 24;
    /// Up to five series of one unit share a panel if their medians are within this factor and none hides another.
    /// With 0 they share it whatever their values.
    double panel_spread = 2;
};

}  // namespace assay::inline ASSAY_ABI
