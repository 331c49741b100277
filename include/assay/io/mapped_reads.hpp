/// Lets assay map large tensor files instead of copying them, which is faster. Standard library only.
///
///     int main() { assay::enable_mapped_reads(); ... }
///
/// It is not the default because it takes a signal handler: touching a mapped file that has been cut raises SIGBUS.
#pragma once

#include <assay/io/detail/files/mapped_window.hpp>

#include <csignal>

namespace assay::inline ASSAY_ABI {
namespace detail {

#if !defined(_WIN32)
inline struct ::sigaction earlier_bus_action {};

inline void on_bus_error(int number, siginfo_t* about, void* context) {
    if (about->si_code > 0 && mapped_window::rescue(about->si_addr)) return;
    if ((earlier_bus_action.sa_flags & SA_SIGINFO) != 0) return earlier_bus_action.sa_sigaction(number, about, context);
    ::sigaction(number, &earlier_bus_action, nullptr);
    ::raise(number);
}
#endif

}  // namespace detail

/// Installs, for the rest of the process, a handler of SIGBUS under which a file that is cut while it is mapped is an
/// assay::error like any other. Other bus errors go to the earlier handler. On Windows it does nothing.
inline void enable_mapped_reads() noexcept {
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
