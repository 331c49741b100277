/// Lists one folder, quickly enough for a million files. Paths are UTF-8 text, as path_text() gives them.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/strings.hpp>
#include <assay/io/detail/files/file.hpp>

#if !defined(_WIN32)
#include <dirent.h>
#endif

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class entry_kind {
    file,  ///< Or a link to one, or what cannot be examined, so that reading it says why.
    dead_link,
    folder,
    linked_folder,
    special,  ///< A pipe, socket or device: reading it could wait for ever.
};

/// A dead link counts, so that reading it reports it.
constexpr bool is_file(entry_kind kind) noexcept { return kind == entry_kind::file || kind == entry_kind::dead_link; }

constexpr bool is_folder(entry_kind kind) noexcept {
    return kind == entry_kind::folder || kind == entry_kind::linked_folder;
}

inline std::string path_in(std::string_view folder, std::string_view name) {
    std::string path;
    path.reserve(folder.size() + 1 + name.size());
    path.append(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
    return path;
}

inline entry_kind entry_kind_of(const std::filesystem::path& path) {
    std::error_code broken;
    const std::filesystem::file_status target = std::filesystem::status(path, broken);
    if (exists(target) && !is_directory(target)) return is_other(target) ? entry_kind::special : entry_kind::file;
    const bool linked = std::filesystem::is_symlink(path, broken);
    if (is_directory(target)) return linked ? entry_kind::linked_folder : entry_kind::folder;
    return linked ? entry_kind::dead_link : entry_kind::file;
}

struct folder_entry {
    std::string name;
    entry_kind kind;
};

struct folder_snapshot {
    std::string folder;
    std::vector<folder_entry> entries{};
};

/// While it lives, this thread lists the snapshot's folder from memory. Each layout looks into a run's root in turn.
class snapshot_in_use {
public:
    explicit snapshot_in_use(const std::optional<folder_snapshot>& snapshot) noexcept
        : earlier_(std::exchange(current, snapshot ? &*snapshot : nullptr)) {}
    snapshot_in_use(const snapshot_in_use&) = delete;
    snapshot_in_use& operator=(const snapshot_in_use&) = delete;
    ~snapshot_in_use() { current = earlier_; }

    static const folder_snapshot* of(const std::string& folder) noexcept {
        return current != nullptr && current->folder == folder ? current : nullptr;
    }

private:
    static inline thread_local const folder_snapshot* current = nullptr;

    const folder_snapshot* earlier_;
};

/// Calls `visit(name, kind)` for the things in `folder`, in no order, while it returns true.
inline void for_each_entry(const std::string& folder, function_ref<bool(std::string_view, entry_kind)> visit) {
    if (const folder_snapshot* snapshot = snapshot_in_use::of(folder)) {
        for (const folder_entry& each : snapshot->entries) {
            if (!visit(each.name, each.kind)) break;
        }
        return;
    }
    // macOS leaves "._" files of metadata beside those that it copies.
    const auto is_content = [](std::string_view name) {
        return name != "." && name != ".." && !name.starts_with("._");
    };
#if defined(DT_UNKNOWN)
    // Twice as fast as directory_iterator, which builds and parses a path for each file.
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), &::closedir);
    if (!stream) throw_system_failure(folder, "read");
    while (const dirent* found = (errno = 0, ::readdir(stream.get()))) {
        const std::string_view name = static_cast<const char*>(found->d_name);
        if (!is_content(name)) continue;
        const entry_kind kind = found->d_type == DT_REG   ? entry_kind::file
                                : found->d_type == DT_DIR ? entry_kind::folder
                                                          : entry_kind_of(path_from_text(path_in(folder, name)));
        if (!visit(name, kind)) return;
    }
    if (errno != 0) throw_system_failure(folder, "read");
#else
    std::error_code problem;
    for (std::filesystem::directory_iterator at(path_from_text(folder), problem), end; !problem && at != end;
         at.increment(problem)) {
        const std::string name = path_text(at->path().filename());
        if (is_content(name) && !visit(name, entry_kind_of(at->path()))) return;
    }
    if (problem) throw error({folder}, "cannot read: " + problem.message());
#endif
}

/// Nothing if it is no folder or cannot be listed, which whoever lists it next will find and report.
inline std::optional<folder_snapshot> snapshot_of(const std::string& folder) try {
    folder_snapshot made{folder};
    for_each_entry(folder, [&](std::string_view name, entry_kind kind) {
        made.entries.push_back({std::string(name), kind});
        return true;
    });
    return made;
} catch (const error&) {
    return std::nullopt;
}

/// The base names of the folders in `folder`, in natural order.
inline std::vector<std::string> folders_in(const std::string& folder) {
    std::vector<std::string> found;
    for_each_entry(folder, [&](std::string_view name, entry_kind kind) {
        if (is_folder(kind)) found.emplace_back(name);
        return true;
    });
    std::sort(found.begin(), found.end(), natural_less);
    return found;
}

/// The base names that contain `part`, of all in `folder` that is no folder. In no order: sorting a million takes time.
inline std::vector<std::string> files_in(const std::string& folder, std::string_view part = {}) {
    std::vector<std::string> found;
    for_each_entry(folder, [&](std::string_view name, entry_kind kind) {
        if (!is_folder(kind) && contains(name, part)) found.emplace_back(name);
        return true;
    });
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail
