/// A report for a terminal, on one screen however many rows there are: the counts, the row to read first, then a short
/// table. It writes at the end, and until then keeps only rows that it may show.
///
///     assay::pretty_writer writer(std::cout, {.color = true});
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/compose.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

struct pretty_options {
    bool all = false;  ///< Every row, with nothing cut, instead of one screen.
    bool color = false;
    bool warnings = true;  ///< Off for a caller that shows the summary's warnings itself.
    std::size_t width = 100;
    std::size_t height = 24;
};

class pretty_writer : public any_writer {
public:
    ASSAY_API explicit pretty_writer(output destination, const pretty_options& options = {});
};

/// "assay: warning: TEXT" and a line end, for a warning or an error's what(). It is one line, and safe on a terminal,
/// whatever the file names and quotations in `text` hold.
[[nodiscard]] ASSAY_API std::string diagnostic_line(std::string_view severity, std::string_view text);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/pretty.hpp>
#endif
