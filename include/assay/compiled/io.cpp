// The bodies of assay/io/, as the target assay::compiled builds them.
#include <assay/io/detail/impl/csv_reader.hpp>
#include <assay/io/detail/impl/mapped_reads.hpp>
#include <assay/io/detail/impl/output_sink.hpp>
#include <assay/io/detail/impl/path_guard.hpp>
#include <assay/io/detail/impl/report_reader.hpp>
#include <assay/io/detail/impl/text_reader.hpp>

#if defined(ASSAY_WITH_JOBS)
#include <assay/io/detail/impl/pattern.hpp>
#endif

#if defined(ASSAY_WITH_JSON)
#include <assay/io/detail/impl/json_reader.hpp>
#endif
