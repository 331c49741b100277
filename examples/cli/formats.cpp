#include <assay/write/csv.hpp>
#include <assay/write/json.hpp>
#include <assay/write/junit.hpp>
#include <assay/write/pretty.hpp>

#include "console.hpp"
#include "formats.hpp"

namespace cli {
namespace {

template <class Writer>
assay::any_writer make_writer(assay::output destination) {
    return Writer(std::move(destination));
}

}  // namespace

std::vector<format> common_formats(screen_settings screen) {
    assay::pretty_options pretty{.all = screen.all, .color = screen.color, .warnings = false};
    if (const auto size = terminal_size(standard_stream::output)) {
        pretty.width = size->columns;
        pretty.height = std::max(size->rows, pretty.height);
    }
    return {
        {"pretty", "", [pretty](assay::output to) { return assay::pretty_writer(std::move(to), pretty); }},
        {"csv", ".csv", make_writer<assay::csv_writer>},
        {"junit", ".xml", make_writer<assay::junit_writer>},
        {"json", ".json", make_writer<assay::json_writer>},
    };
}

}  // namespace cli
