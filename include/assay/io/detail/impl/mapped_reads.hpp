/// The bodies of io/mapped_reads.hpp.
#pragma once

#include <assay/io/detail/files/mapped_window.hpp>
#include <assay/io/mapped_reads.hpp>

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
