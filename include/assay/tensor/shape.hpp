/// Shapes, strides and indexes.
#pragma once

#include <assay/core/version.hpp>

#include <cstdint>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// A number for each axis. As a shape, an empty one is a scalar's.
using extents = std::vector<std::int64_t>;

}  // namespace assay::inline ASSAY_ABI
