/// A report as JSON, one row a line. It holds all that is needed to write any other format later. Streams.
///
///     assay::json_writer writer(assay::output::atomic_file("report.json"));
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/compose.hpp>

namespace assay::inline ASSAY_ABI {

class json_writer : public any_writer {
public:
    ASSAY_API explicit json_writer(output destination);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/json.hpp>
#endif
