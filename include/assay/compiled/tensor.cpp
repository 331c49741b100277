// The bodies of assay/tensor/, as the target assay::compiled builds them.
#include <assay/tensor/detail/impl/npy.hpp>
