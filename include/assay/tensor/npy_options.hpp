/// What can be chosen about reading npy data, in files and in npz archives.
#pragma once

#include <assay/tensor/dtype.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI {

struct npy_options {
    std::optional<dtype> byte_type{};  ///< What "V1" elements are: ml_dtypes saves most 8-bit floats without a name.
};

}  // namespace assay::inline ASSAY_ABI
