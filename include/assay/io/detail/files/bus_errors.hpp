/// The handler of SIGBUS that guards mapped reads.
#pragma once

#include <assay/io/detail/files/mapped_window.hpp>

#include <csignal>

namespace assay::inline ASSAY_ABI::detail {

#if !defined(_WIN32)
inline struct ::sigaction earlier_bus_action {};

inline void on_bus_error(int number, siginfo_t* about, void* context) {
    if (about->si_code > 0 && mapped_window::rescue(about->si_addr)) return;
    if ((earlier_bus_action.sa_flags & SA_SIGINFO) != 0) return earlier_bus_action.sa_sigaction(number, about, context);
    ::sigaction(number, &earlier_bus_action, nullptr);
    ::raise(number);
}
#endif

}  // namespace assay::inline ASSAY_ABI::detail
