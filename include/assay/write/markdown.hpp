/// A report as a pull-request comment: the verdict, the row to read first, then a short table in which failures
/// have priority. It writes at the end, and until then keeps only rows that it may show.
///
///     assay::markdown_writer writer(assay::output::atomic_file("comment.md"));
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/compose.hpp>

#include <cstddef>

namespace assay::inline ASSAY_ABI {

struct markdown_options {
    bool all = false;                ///< Every row, with nothing cut, whatever the two limits say.
    std::size_t max_rows = 50;       ///< In the table.
    std::size_t max_bytes = 60'000;  ///< Rows are left out to stay below it. GitHub takes 65,536 characters.
};

class markdown_writer : public any_writer {
public:
    ASSAY_API explicit markdown_writer(output destination, const markdown_options& options = {});
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/markdown.hpp>
#endif
