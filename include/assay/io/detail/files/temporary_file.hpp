/// Files that last no longer than the work they serve. Where the system allows it they have no name, so that even a
/// killed process leaves nothing behind.
#pragma once

#include <assay/io/detail/files/file.hpp>

#include <csignal>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// While it lives, Ctrl-C and its like wait before they reach this thread.
class interruptions_held {
public:
    interruptions_held(const interruptions_held&) = delete;
    interruptions_held& operator=(const interruptions_held&) = delete;

#if defined(_WIN32)
    interruptions_held() noexcept {}
#else
    interruptions_held() noexcept {
        sigset_t held;
        sigemptyset(&held);
        for (const int each : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&held, each);
        ::pthread_sigmask(SIG_BLOCK, &held, &before_);
    }
    ~interruptions_held() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
#endif
};

class temporary_file {
public:
    /// Of its name, while it needs one.
    static constexpr std::string_view name_start = ".assay-";
    static constexpr std::string_view name_end = ".tmp";

    /// For reading and writing, in the system's temporary folder.
    temporary_file() : temporary_file(system_folder(), "the temporary folder " + path_text(system_folder())) {
        std::error_code problem;
        if (!can_reopen() || listed_.empty() || !std::filesystem::remove(listed_, problem)) return;
        listed_.clear();
    }

    /// In a `folder` where it may be kept. Errors will call the file `name`.
    temporary_file(std::filesystem::path folder, const std::string& name) : folder_(std::move(folder)) {
#if defined(O_TMPFILE)
        if (can_reopen()) file_ = file::try_open(folder_.empty() ? "." : folder_.c_str(), O_TMPFILE | O_RDWR, name);
#endif
        if (file_.is_open()) return;
        claim_name(name, [&](const std::filesystem::path& candidate) {
            file_ = file::try_open(candidate.c_str(), O_RDWR | O_CREAT | O_EXCL, name);
            return file_.is_open();
        });
    }

    temporary_file(const temporary_file&) = delete;
    temporary_file& operator=(const temporary_file&) = delete;

    ~temporary_file() {
        file_ = {};
        std::error_code ignored;
        if (!listed_.empty()) std::filesystem::remove(listed_, ignored);
    }

    [[nodiscard]] const file& content() const noexcept { return file_; }

    /// By which this process can open the file again.
    [[nodiscard]] std::filesystem::path path() const {
        return listed_.empty() ? std::filesystem::path("/proc/self/fd/" + std::to_string(file_.descriptor())) : listed_;
    }

    /// Closes the file and puts it in the place of `target`, which is in the same folder.
    void keep_as(const std::filesystem::path& target) {
        const interruptions_held until_renamed;
        const std::string name = file_.name();
#if defined(O_TMPFILE)
        if (listed_.empty()) {
            claim_name(name, [unlisted = path()](const std::filesystem::path& candidate) {
                return ::linkat(AT_FDCWD, unlisted.c_str(), AT_FDCWD, candidate.c_str(), AT_SYMLINK_FOLLOW) == 0;
            });
        }
#endif
        file_.close();
        std::error_code problem;
        std::filesystem::rename(listed_, target, problem);
        if (problem) throw error({name}, "cannot write: " + problem.message());
        listed_.clear();
    }

private:
    static std::filesystem::path system_folder() {
        std::error_code problem;
        std::filesystem::path folder = std::filesystem::temp_directory_path(problem);
        if (problem) throw error("cannot use the temporary folder (TMPDIR): " + problem.message());
        return folder;
    }

    /// Whether a file without a name can be opened again, or be given one.
    static bool can_reopen() {
        std::error_code absent;
        return std::filesystem::exists("/proc/self/fd", absent);
    }

    static std::string process_number() {
#if defined(_WIN32)
        return "0";
#else
        return std::to_string(::getpid());
#endif
    }

    template <class Create>
    void claim_name(const std::string& name, Create create) {
        const std::string start = std::string(name_start) + process_number() + "-";
        for (unsigned attempt = 0;; ++attempt) {
            std::filesystem::path candidate = folder_ / (start + std::to_string(attempt)).append(name_end);
            if (create(candidate)) {
                listed_ = std::move(candidate);
                return;
            }
            if (errno != EEXIST) throw_system_failure(name, "write");
        }
    }

    std::filesystem::path folder_;
    std::filesystem::path listed_;  // Empty while the file has no name.
    file file_;
};

}  // namespace assay::inline ASSAY_ABI::detail
