/// How many more files the process may open.
#pragma once

#include <assay/core/version.hpp>

#if !defined(_WIN32)
#include <fcntl.h>
#include <sys/resource.h>
#endif

#include <cstddef>

namespace assay::inline ASSAY_ABI::detail {

/// It stops counting at `enough`.
inline std::size_t free_descriptors(std::size_t enough) noexcept {
#if defined(_WIN32)
    return enough;
#else
    ::rlimit allowed{};
    if (::getrlimit(RLIMIT_NOFILE, &allowed) != 0) return enough;
    std::size_t found = 0;
    for (::rlim_t descriptor = 0; descriptor < allowed.rlim_cur && found < enough; ++descriptor)
        found += ::fcntl(static_cast<int>(descriptor), F_GETFD) == -1 ? 1U : 0U;
    return found;
#endif
}

}  // namespace assay::inline ASSAY_ABI::detail
