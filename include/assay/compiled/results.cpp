// The bodies of assay/results/, as the target assay::compiled builds them.
#if defined(ASSAY_WITH_JSON)
#include <assay/results/detail/impl/result_file.hpp>
#endif
