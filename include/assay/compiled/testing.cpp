// The bodies of assay/testing/, as the target assay::compiled builds them.
#include <assay/testing/detail/impl/run_baseline.hpp>
#include <assay/testing/detail/impl/stored_baseline.hpp>
