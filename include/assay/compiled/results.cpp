// The bodies of assay/results/, as the target assay::compiled builds them.
#include <assay/results/detail/impl/result_file.hpp>

#if defined(ASSAY_WITH_JSON)
#include <assay/results/detail/impl/chrome_trace.hpp>
#endif

#if defined(ASSAY_WITH_ZIP)
#include <assay/results/detail/impl/gunzip.hpp>
#endif
