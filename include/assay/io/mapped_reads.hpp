/// Lets assay map large tensor files instead of copying them, which is faster. Standard library only.
///
///     int main() { assay::enable_mapped_reads(); ... }
///
/// It is not the default because it takes a signal handler: touching a mapped file that has been cut raises SIGBUS.
#pragma once

#include <assay/core/detail/linkage.hpp>

namespace assay::inline ASSAY_ABI {

/// Installs, for the rest of the process, a handler of SIGBUS under which a file that is cut while it is mapped is an
/// assay::error like any other. Other bus errors go to the earlier handler. On Windows it does nothing.
ASSAY_API void enable_mapped_reads() noexcept;

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/io/detail/impl/mapped_reads.hpp>
#endif
