/// A new file that takes the place of an old one all at once, or not at all.
#pragma once

#include <assay/io/file.hpp>

#include <filesystem>
#include <string>
#include <system_error>

namespace assay::inline ASSAY_ABI::detail {

class replacement {
public:
    /// A link is followed, so that it stays a link. The old file's permissions carry over.
    explicit replacement(const std::filesystem::path& path) : target_(behind_links(path)) {
        const std::string name = path_text(path);
#if defined(O_TMPFILE)
        // A file without a name leaves nothing behind when the process is killed. Naming it later needs /proc.
        if (::access("/proc/self/fd", F_OK) == 0) {
            const std::filesystem::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
            file_ = file::try_open(folder.c_str(), O_TMPFILE | O_WRONLY, name);
        }
#endif
        if (file_.is_open()) return;
        claim_temporary_name(name, [&](const std::filesystem::path& candidate) {
            file_ = file::try_open(candidate.c_str(), O_WRONLY | O_CREAT | O_EXCL, name);
            return file_.is_open();
        });
    }

    replacement(const replacement&) = delete;
    replacement& operator=(const replacement&) = delete;

    ~replacement() {
        file_ = {};
        std::error_code ignored;
        if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
    }

    [[nodiscard]] const file& content() const noexcept { return file_; }

    void commit() {
        const std::string name = file_.name();
#if defined(O_TMPFILE)
        if (temporary_.empty()) {
            const std::string unnamed = "/proc/self/fd/" + std::to_string(file_.descriptor());
            claim_temporary_name(name, [&](const std::filesystem::path& candidate) {
                return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, candidate.c_str(), AT_SYMLINK_FOLLOW) == 0;
            });
        }
#endif
        file_.close();
        std::error_code problem;
        const std::filesystem::file_status old = std::filesystem::status(target_, problem);
        if (!problem) std::filesystem::permissions(temporary_, old.permissions(), problem);
        std::filesystem::rename(temporary_, target_, problem);
        if (problem) throw error({name}, "cannot write: " + problem.message());
        temporary_.clear();
    }

private:
    static std::filesystem::path behind_links(std::filesystem::path path) {
        constexpr int most_links = 40;
        std::error_code not_a_link;
        for (int i = 0; i < most_links; ++i) {
            const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
            if (not_a_link) return path;
            path = path.parent_path() / next;
        }
        throw_system_failure(path_text(path), "write", ELOOP);
    }

    template <class Create>
    void claim_temporary_name(const std::string& name, Create create) {
        for (unsigned attempt = 0;; ++attempt) {
            std::filesystem::path candidate = target_.parent_path() / (".assay-" + std::to_string(attempt) + ".tmp");
            if (create(candidate)) {
                temporary_ = std::move(candidate);
                return;
            }
            if (errno != EEXIST) throw_system_failure(name, "write");
        }
    }

    std::filesystem::path target_;
    std::filesystem::path temporary_;
    file file_;
};

}  // namespace assay::inline ASSAY_ABI::detail
