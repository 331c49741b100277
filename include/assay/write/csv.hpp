/// A report as CSV (RFC 4180): the tags, then name, verdict and message, then the job's columns. Streams.
///
///     assay::csv_writer writer(assay::output::atomic_file("report.csv"));
///
/// Numbers read back exactly, unknown cells are empty, and lists look like `[2, 3]`.
/// An output that appends gets no second header, and is refused unless its header is the one this report would write.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/compose.hpp>

namespace assay::inline ASSAY_ABI {

class csv_writer : public any_writer {
public:
    ASSAY_API explicit csv_writer(output destination);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/csv.hpp>
#endif
