/// Lists the source lines that an IR dump names, a row for each.
///
///     assay::list_mentions(assay::read_ir("kernel.ptx"), assay::csv_writer(std::cout));
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>
#include <assay/trace/read.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API summary list_mentions(const ir_dump& dump, writer_ref writer);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trace/detail/impl/list.hpp>
#endif
