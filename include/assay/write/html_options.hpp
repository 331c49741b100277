/// How much html_writer shows, and which columns it plots.
///
///     assay::html_options options{.max_rows = 1000, .error_plot = {.error = "residual", .limit = "bound"}};
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// A report gets the plot of errors in run order if it has the first two columns. The columns' hints add to it.
struct error_plot_columns {
    std::string error = "rel_l2";
    std::string limit = "limit";
    std::vector<std::string> groups{"rank", "step"};  ///< The order starts anew where one of these changes.
};

/// A report gets the plot of ratios with their intervals if it has the first three columns.
struct ratio_plot_columns {
    std::string ratio = "ratio";
    std::string low = "ratio_low";
    std::string high = "ratio_high";
    std::string threshold = "threshold";  ///< A setting. Lines mark the ratios that are this far from 1.
};

/// Each limit counts failures and other rows apart, so that passing rows never crowd a failure out.
struct html_options {
    std::size_t max_rows = 50'000;     ///< In the table. The page says how many more there were.
    std::size_t max_drawn_rows = 200;  ///< Rows whose charts, heat maps and histograms are drawn.
    error_plot_columns error_plot{};
    ratio_plot_columns ratio_plot{};
};

}  // namespace assay::inline ASSAY_ABI
