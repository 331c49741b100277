/// Lets processes take turns at reading a file and replacing it. POSIX only.
#pragma once

#include <assay/io/detail/files/file.hpp>

#include <sys/file.h>

#include <filesystem>

namespace assay::inline ASSAY_ABI::detail {

/// Waits for its turn, and holds it until the result is closed or the process dies. An absent file is created empty.
inline file lock_for_replacing(const std::filesystem::path& path) {
    for (;;) {
        file held = file::open(path, O_RDWR | O_CREAT);
        if (!held.status().regular) throw error({held.name()}, "not a regular file");
        while (::flock(held.descriptor(), LOCK_EX) != 0) {
            if (errno != EINTR) throw_system_failure(held.name(), "lock");
        }
        // Whoever had the turn before may have put another file under this name.
        struct ::stat locked {};
        struct ::stat named {};
        if (::fstat(held.descriptor(), &locked) != 0) throw_system_failure(held.name(), "lock");
        if (::stat(path.c_str(), &named) == 0 && named.st_dev == locked.st_dev && named.st_ino == locked.st_ino) {
            return held;
        }
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
