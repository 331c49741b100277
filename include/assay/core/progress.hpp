/// How a long job tells its caller where it is.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <functional>

namespace assay::inline ASSAY_ABI {

/// Called often, on the thread that started the job. It may throw to stop the job.
using progress_callback = std::function<void(std::size_t done, std::size_t total)>;

}  // namespace assay::inline ASSAY_ABI
