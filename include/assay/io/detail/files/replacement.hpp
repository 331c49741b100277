/// A new file that takes the place of an old one all at once, or not at all.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/files/same_file.hpp>
#include <assay/io/detail/files/temporary_file.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI::detail {

class replacement {
public:
    /// A link is followed, so that it stays a link. A file that is protected against writing is refused.
    explicit replacement(const std::filesystem::path& path)
        : target_(real_place(path)), fresh_(target_.parent_path(), path_text(path)) {
#if !defined(_WIN32)
        if (::faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) != 0 &&
            (errno == EACCES || errno == ENAMETOOLONG)) {
            throw_system_failure(content().name(), "write");
        }
#endif
    }

    [[nodiscard]] const file& content() const noexcept { return fresh_.content(); }

    void commit() {
        take_over_rights();
        fresh_.keep_as(target_);
    }

    /// For what cannot be made again: it returns only once a power cut would not undo it.
    void commit_to_disk() {
        content().sync();
        commit();
#if !defined(_WIN32)
        // The file is in place, so a folder that cannot be synchronised is no reason to report a failure.
        const file folder = file::try_open((target_.parent_path() / ".").c_str(), O_RDONLY, {});
        if (folder.is_open()) ::fsync(folder.descriptor());
#endif
    }

private:
    static std::filesystem::path real_place(const std::filesystem::path& path) {
        if (const auto place = behind_links(path)) return *place;
        throw_system_failure(path_text(path), "write", ELOOP);
    }

    /// As far as this user may: a history that a team shares must stay writable for the team.
    void take_over_rights() const noexcept {
#if !defined(_WIN32)
        struct ::stat old {};
        if (::stat(target_.c_str(), &old) != 0) return;
        const int descriptor = content().descriptor();
        [[maybe_unused]] const bool same_group = ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                                 ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
        ::fchmod(descriptor, old.st_mode & 0777U);
#endif
    }

    std::filesystem::path target_;
    temporary_file fresh_;
};

}  // namespace assay::inline ASSAY_ABI::detail
