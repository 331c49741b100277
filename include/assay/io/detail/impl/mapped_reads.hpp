/// The bodies of io/mapped_reads.hpp.
#pragma once

#include <assay/io/detail/files/bus_errors.hpp>
#include <assay/io/mapped_reads.hpp>

#include <csignal>

namespace assay::inline ASSAY_ABI {

ASSAY_API void enable_mapped_reads() noexcept {
#if !defined(_WIN32)
    static const bool installed = [] {
        struct ::sigaction action {};
        action.sa_sigaction = detail::on_bus_error;
        action.sa_flags = SA_SIGINFO;
        return ::sigaction(SIGBUS, &action, &detail::earlier_bus_action) == 0;
    }();
    detail::mapped_window::guarded = installed;
#endif
}

}  // namespace assay::inline ASSAY_ABI
