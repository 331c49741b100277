#include <assay/io/detail/files/temporary_file.hpp>

#include "process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <string_view>

namespace cli {
namespace {

/// Or the first file opened would become standard output or error, and get the report or the warnings.
void occupy_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        // The wrong way round, so that using the stream still fails.
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

/// Temporary files have names only on file systems that insist, such as NFS. Safe in a signal handler.
void remove_if_temporary(int descriptor) noexcept {
    using assay::detail::temporary_file;
    const int mode = ::fcntl(descriptor, F_GETFL);
    if (mode < 0 || (mode & O_ACCMODE) != O_RDWR) return;
    constexpr std::string_view folder = "/proc/self/fd/";
    std::array<char, 32> link{};
    std::to_chars(link.data() + folder.copy(link.data(), folder.size()), &link.back(), descriptor);
    std::array<char, 4096> target{};
    if (::readlink(link.data(), target.data(), target.size() - 1) < 0) return;
    std::string_view name = target.data();
    name.remove_prefix(name.rfind('/') + 1);
    if (name.starts_with(temporary_file::name_start) && name.ends_with(temporary_file::name_end))
        ::unlink(target.data());
}

/// Dies of the signal in the end, since a shell stops its script only for a child that did.
void leave_after_interruption(int number) {
    constexpr int descriptors_searched = 1024;
    for (int descriptor = 0; descriptor < descriptors_searched; ++descriptor) remove_if_temporary(descriptor);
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
