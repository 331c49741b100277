/// A stand-in for a full disk.
#pragma once

#include <support/support.hpp>
#include <sys/resource.h>

#include <csignal>
#include <string>

namespace support {

/// As error_of(), while no file may grow past `bytes`.
template <class Action>
std::string error_with_file_size_limit(rlim_t bytes, Action action) {
    rlimit usual{};
    REQUIRE(::getrlimit(RLIMIT_FSIZE, &usual) == 0);
    const rlimit tight{bytes, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &tight);
    std::string problem = error_of(action);
    ::setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    return problem;
}

}  // namespace support
