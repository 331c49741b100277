/// Lets a program that is stopped by a signal leave none of assay's temporary files behind. Standard library only.
///
///     void on_interrupt(int) { assay::remove_temporary_files(); std::_Exit(130); }
#pragma once

#include <assay/io/detail/files/temporary_file.hpp>

#include <array>
#include <charconv>
#include <string_view>

namespace assay::inline ASSAY_ABI {

/// Safe in a signal handler. Outputs that are open cannot be finished afterwards. It has work only on Linux, and only
/// on file systems such as NFS, where a temporary file must have a name.
inline void remove_temporary_files() noexcept {
#if defined(__linux__)
    constexpr int descriptors_searched = 1024;
    constexpr std::string_view folder = "/proc/self/fd/";
    for (int descriptor = 0; descriptor < descriptors_searched; ++descriptor) {
        const int mode = ::fcntl(descriptor, F_GETFL);
        if (mode < 0 || (mode & O_ACCMODE) != O_RDWR) continue;
        std::array<char, 32> link{};
        std::to_chars(link.data() + folder.copy(link.data(), folder.size()), &link.back(), descriptor);
        std::array<char, 4096> target{};
        if (::readlink(link.data(), target.data(), target.size() - 1) < 0) continue;
        std::string_view name = target.data();
        name.remove_prefix(name.rfind('/') + 1);
        using detail::temporary_file;
        if (name.starts_with(temporary_file::name_start) && name.ends_with(temporary_file::name_end))
            ::unlink(target.data());
    }
#endif
}

}  // namespace assay::inline ASSAY_ABI
