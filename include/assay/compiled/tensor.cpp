// The bodies of assay/tensor/, as the target assay::compiled builds them.
#include <assay/tensor/detail/impl/adapters.hpp>
#include <assay/tensor/detail/impl/compare.hpp>
#include <assay/tensor/detail/impl/diagnose.hpp>
#include <assay/tensor/detail/impl/element.hpp>
#include <assay/tensor/detail/impl/elementwise_rules.hpp>
#include <assay/tensor/detail/impl/noise_model.hpp>
#include <assay/tensor/detail/impl/npy.hpp>
#include <assay/tensor/detail/impl/offenders.hpp>
#include <assay/tensor/detail/impl/safetensors.hpp>
#include <assay/tensor/detail/impl/stages.hpp>
#include <assay/tensor/detail/impl/tensor.hpp>
#include <assay/tensor/detail/impl/view_arguments.hpp>

#if defined(ASSAY_WITH_ZIP)
#include <assay/tensor/detail/impl/npz.hpp>
#endif
