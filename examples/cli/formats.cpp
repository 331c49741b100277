#include <assay/write/csv.hpp>
#include <assay/write/html.hpp>
#include <assay/write/json.hpp>
#include <assay/write/junit.hpp>
#include <assay/write/markdown.hpp>
#include <assay/write/png.hpp>
#include <assay/write/pretty.hpp>
#include <assay/write/svg.hpp>
#include <assay/write/xlsx.hpp>

#include "console.hpp"
#include "formats.hpp"

namespace cli {
namespace {

template <class Writer, class... Options>
auto maker(const Options&... options) {
    return [options...](assay::output destination) -> assay::any_writer {
        return Writer(std::move(destination), options...);
    };
}

}  // namespace

std::vector<format> common_formats(screen_settings screen) {
    assay::pretty_options pretty{.all = screen.all, .color = screen.color, .warnings = false};
    if (const auto size = terminal_size(standard_stream::output)) {
        pretty.width = size->columns;
        pretty.height = std::max(size->rows, pretty.height);
    }
    return {
        {"pretty", "", maker<assay::pretty_writer>(pretty)},
        {"csv", ".csv", maker<assay::csv_writer>()},
        {"junit", ".xml", maker<assay::junit_writer>()},
        {"json", ".json", maker<assay::json_writer>()},
        {"markdown", ".md", maker<assay::markdown_writer>(assay::markdown_options{.all = screen.all})},
        {"", ".xlsx", maker<assay::xlsx_writer>()},
        {"", ".html", maker<assay::html_writer>()},
    };
}

std::vector<format> chart_formats() {
    return {{"", ".svg", maker<assay::svg_writer>()}, {"", ".png", maker<assay::png_writer>()}};
}

}  // namespace cli
