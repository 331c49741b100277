/// The script of the HTML report. Each part defines one view of the rows, and the last puts them on the page.
/// Users' text enters the page only as text nodes; a row's `figures` are markup that the writer has escaped.
#pragma once

#include <assay/write/detail/html/script/error_plot.hpp>
#include <assay/write/detail/html/script/lines.hpp>
#include <assay/write/detail/html/script/page.hpp>
#include <assay/write/detail/html/script/ratio_plot.hpp>
#include <assay/write/detail/html/script/rows.hpp>
#include <assay/write/detail/html/script/skipped.hpp>
#include <assay/write/detail/html/script/table.hpp>
#include <assay/write/detail/html/script/tree.hpp>

#include <array>

namespace assay::inline ASSAY_ABI::detail::html {

inline constexpr std::array script_parts{rows_script,       lines_script,      table_script,   tree_script,
                                         error_plot_script, ratio_plot_script, skipped_script, page_script};

}  // namespace assay::inline ASSAY_ABI::detail::html
