/// The bodies of write/formats.hpp. Opt-in: link assay::xlsx and assay::png.
#pragma once

#include <assay/write/formats.hpp>
#include <assay/write/png.hpp>
#include <assay/write/xlsx.hpp>

#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API report_formats::report_formats(const format_options& options) : core_report_formats(options) {
    add({"", ".xlsx", [](output destination) -> any_writer { return xlsx_writer(std::move(destination)); }});
    if (options.charts)
        add({"", ".png", [](output destination) -> any_writer { return png_writer(std::move(destination)); }});
}

}  // namespace assay::inline ASSAY_ABI
