/// The series of a report's rows as a line chart in PNG. A report without series is an error.
/// Opt-in: link assay::png.
///
///     assay::png_writer writer(assay::output::atomic_file("times.png"), {.title = "Compile time"});
///
/// It needs no system font. The built-in one covers Latin-1 and shows other characters as boxes; SVG shows them all.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>
#include <assay/write/chart_options.hpp>
#include <assay/write/detail/chart/line_chart.hpp>
#include <assay/write/detail/chart/raster.hpp>

#include <utility>

namespace assay::inline ASSAY_ABI {

class png_writer {
public:
    explicit png_writer(output destination, const chart_options& options = {})
        : out_(std::move(destination)), series_(options) {}

    void begin(const report_header& header) { series_.begin(header); }
    void write(const row& next) { series_.add(next); }

    void end(const summary&) {
        out_.write(detail::chart::raster(series_.draw()).png());
        out_.close();
    }

private:
    output out_;
    detail::chart::series_collector series_;
};

}  // namespace assay::inline ASSAY_ABI
