// The bodies of assay/stats/, as the target assay::compiled builds them.
#include <assay/stats/detail/impl/change_points.hpp>
