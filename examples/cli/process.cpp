#include <assay/io/interruption.hpp>

#include "process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace cli {
namespace {

/// If a standard stream is closed, the first file opened takes its descriptor, and gets the report or the warnings.
void occupy_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        // Opened for the other direction, so that using the stream still fails.
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

/// Dies of the signal in the end, since a shell stops its script only for a child that did.
void leave_after_interruption(int number) {
    assay::remove_temporary_files();
    std::signal(number, SIG_DFL);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    ::pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
    std::raise(number);
    ::_exit(128 + number);  // The first process of a container survives its own signal.
}

}  // namespace

void prepare_process() {
    occupy_closed_streams();
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
        // One that is ignored, as under nohup, stays so.
        if (std::signal(number, leave_after_interruption) == SIG_IGN) std::signal(number, SIG_IGN);
    }
}

}  // namespace cli
