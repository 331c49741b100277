/// Takes a place for one rank in a capture's folder, and clears away what an earlier run left there.
#pragma once

#include <assay/dump/detail/capture/capture_format.hpp>
#include <assay/io/detail/files/folder.hpp>

#if !defined(_WIN32)
#include <sys/file.h>
#endif

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class lock_action { wait, attempt, release };

/// False only if another holds the lock. Where files cannot be locked, as on some cluster mounts, nobody does.
inline bool change_lock([[maybe_unused]] const file& locked, [[maybe_unused]] lock_action action) noexcept {
#if !defined(_WIN32)
    const int operation = action == lock_action::wait      ? LOCK_EX
                          : action == lock_action::attempt ? LOCK_EX | LOCK_NB
                                                           : LOCK_UN;
    while (::flock(locked.descriptor(), operation) != 0) {
        if (errno != EINTR) return errno != EWOULDBLOCK;
    }
#endif
    return true;
}

/// Those that have an index in the folder, by rank.
inline std::vector<capture_files> ranks_in_folder(const std::string& folder) {
    std::vector<capture_files> found;
    for_each_entry(folder, [&](std::string_view name, entry_kind) {
        if (const auto files = capture_files::of_index(name)) found.push_back(*files);
        return true;
    });
    std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.rank < b.rank; });
    return found;
}

class capture_folder {
public:
    /// Until it is destroyed, other ranks wait their turn.
    explicit capture_folder(const std::filesystem::path& path) : path_(path), name_(path_text(path)) {
        std::error_code problem;
        std::filesystem::create_directories(path, problem);
        if (problem) throw error({name_}, "cannot make the folder: " + problem.message());
        require_capture_or_empty();
        turn_ = file::open(path / capture_lock_name, O_RDWR | O_CREAT);
        change_lock(turn_, lock_action::wait);
    }

    capture_folder(const capture_folder&) = delete;
    capture_folder& operator=(const capture_folder&) = delete;
    ~capture_folder() { change_lock(turn_, lock_action::release); }  // Closing leaves it to a forked child.

    /// Removes the ranks that are not of the run that `own` and `header` belong to.
    void clear_for(const capture_files& own, const capture_header& header) const {
        const std::vector<capture_files> present = ranks_in_folder(name_);
        const auto is_replaced = [&](const capture_files& each) { return !own.rank || each.rank == own.rank; };
        for (const capture_files& each : present) {
            if (is_replaced(each) && is_being_written(each))
                throw error({path_in(name_, each.index_name())}, "another capture is still writing this file");
        }
        // Without an id, only a rank that was here before shows that a new run has begun.
        const bool is_rerun = header.id.empty() && std::any_of(present.begin(), present.end(), is_replaced);
        const std::string first_line = header.line().text() + '\n';
        for (const capture_files& each : present) {
            const bool is_alike = each.rank && start_of(each, first_line.size()) == first_line;
            if (is_replaced(each) || !is_alike || (is_rerun && !is_being_written(each))) remove(each);
        }
        remove(own);
    }

private:
    void require_capture_or_empty() const {
        std::string other;
        for_each_entry(name_, [&](std::string_view name, entry_kind) {
            if (!name.starts_with('.')) other = name;
            return other.empty();
        });
        // The lock comes before a capture's other files, so it is looked for after them.
        if (std::error_code absent; other.empty() || exists(path_ / capture_lock_name, absent)) return;
        const std::vector<capture_files> present = ranks_in_folder(name_);
        const auto is_signed = [&](const capture_files& each) {
            return start_of(each, capture_signature.size()) == capture_signature;
        };
        if (!present.empty() && std::all_of(present.begin(), present.end(), is_signed)) return;
        throw error({name_}, "the folder is no capture and holds " + in_quotes(other) + "; name a new or empty one");
    }

    [[nodiscard]] std::string start_of(const capture_files& files, std::size_t size) const {
        std::string start(size, '\0');
        start.resize(file::open_named(path_in(name_, files.index_name())).read(start.data(), size));
        return start;
    }

    [[nodiscard]] bool is_being_written(const capture_files& files) const {
        const file index = file::try_open((path_ / files.index_name()).c_str(), O_RDWR, {});
        return index.is_open() && !change_lock(index, lock_action::attempt);
    }

    /// The index goes first, so that none ever describes other data.
    void remove(const capture_files& files) const {
        for (const std::string& name : {files.index_name(), files.data_name()}) {
            std::error_code problem;
            std::filesystem::remove(path_ / name, problem);
            if (problem) throw error({path_in(name_, name)}, "cannot remove: " + problem.message());
        }
    }

    std::filesystem::path path_;
    std::string name_;
    file turn_;
};

}  // namespace assay::inline ASSAY_ABI::detail
