// The bodies of assay/profile/, as the target assay::compiled builds them.
#include <assay/profile/detail/impl/cutlass.hpp>
#include <assay/profile/detail/impl/cutlass_writers.hpp>
#include <assay/profile/detail/impl/profile_report.hpp>
#include <assay/profile/detail/impl/report.hpp>

#if defined(ASSAY_WITH_JOBS)
#include <assay/profile/detail/impl/bench.hpp>
#endif
