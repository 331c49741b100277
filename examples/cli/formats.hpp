/// The report formats that --format and -o choose from.
#pragma once

#include <assay/io/output.hpp>
#include <assay/write/compose.hpp>

#include <functional>
#include <string>
#include <vector>

namespace cli {

struct format {
    std::string name;    ///< For --format; empty when it is only for files.
    std::string ending;  ///< For -o, with its dot; empty when it is only for standard output.
    std::function<assay::any_writer(assay::output)> make;
};

/// What the common flags say about the pretty format.
struct screen_settings {
    bool all = false;
    bool color = false;
};

/// The formats that every job has.
std::vector<format> common_formats(screen_settings screen);

/// For the jobs whose rows may carry series.
std::vector<format> chart_formats();

}  // namespace cli
