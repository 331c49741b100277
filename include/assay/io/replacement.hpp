/// A new file that takes the place of an old one all at once, or not at all.
#pragma once

#include <assay/io/file.hpp>
#include <assay/io/temporary_file.hpp>

#include <filesystem>
#include <string>
#include <system_error>

namespace assay::inline ASSAY_ABI::detail {

/// Where a chain of symbolic links ends, whether or not a file is there.
inline std::filesystem::path behind_links(const std::filesystem::path& path) {
    constexpr int max_links = 40;
    std::filesystem::path reached = path;
    std::error_code not_a_link;
    for (int i = 0; i < max_links; ++i) {
        const std::filesystem::path next = std::filesystem::read_symlink(reached, not_a_link);
        if (not_a_link) return reached;
        reached = reached.parent_path() / next;
    }
    throw_system_failure(path_text(path), "write", ELOOP);
}

class replacement {
public:
    /// A link is followed, so that it stays a link. A file that is protected against writing is refused.
    explicit replacement(const std::filesystem::path& path)
        : target_(behind_links(path)), fresh_(target_.parent_path(), path_text(path)) {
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

private:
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
