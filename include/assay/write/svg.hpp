/// The series of a report's rows as a line chart in SVG. A report without series is an error.
///
///     assay::svg_writer writer(assay::output::atomic_file("times.svg"), {.title = "Compile time"});
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>
#include <assay/write/chart_options.hpp>
#include <assay/write/detail/chart/line_chart.hpp>
#include <assay/write/detail/chart/svg.hpp>

#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

class svg_writer {
public:
    explicit svg_writer(output destination, const chart_options& options = {})
        : out_(std::move(destination)), series_(options), title_(options.title) {}

    void begin(const report_header& header) { series_.begin(header); }
    void write(const row& next) { series_.add(next); }

    void end(const summary&) {
        std::string text;
        detail::chart::svg_markup(text, false).append(series_.draw(), title_.empty() ? "Line chart" : title_);
        out_.write(text);
        out_.close();
    }

private:
    output out_;
    detail::chart::series_collector series_;
    std::string title_;
};

}  // namespace assay::inline ASSAY_ABI
