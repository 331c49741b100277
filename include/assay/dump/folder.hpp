/// Lists one folder, quickly enough for dumps of a million files.
#pragma once

#include <assay/core/number_text.hpp>
#include <assay/io/file.hpp>

#if !defined(_WIN32)
#include <dirent.h>
#endif

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Base names. Links count as what they lead to; a broken one is a file, so that reading it reports it.
struct folder_content {
    std::vector<std::string> files;    ///< In no order.
    std::vector<std::string> folders;  ///< In natural order.
};

inline std::string inside(const std::string& folder, std::string_view name) {
    std::string path;
    path.reserve(folder.size() + 1 + name.size());
    path.append(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
    return path;
}

/// Calls `visit(name, is_folder)` for each thing in `folder`.
template <class Visit>
void for_each_in_folder(const std::string& folder, Visit visit) {
    std::error_code broken;
#if defined(DT_UNKNOWN)
    // Twice as fast as directory_iterator, which builds and parses a path for each file.
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), &::closedir);
    if (!stream) throw_system_failure(folder, "read");
    while (const dirent* found = (errno = 0, ::readdir(stream.get()))) {
        const std::string_view name = static_cast<const char*>(found->d_name);
        if (name == "." || name == "..") continue;
        const bool unsure = found->d_type == DT_UNKNOWN || found->d_type == DT_LNK;
        visit(name, unsure ? std::filesystem::is_directory(inside(folder, name), broken) : found->d_type == DT_DIR);
    }
    if (errno != 0) throw_system_failure(folder, "read");
#else
    std::error_code problem;
    for (std::filesystem::directory_iterator at(path_from_text(folder), problem), end; !problem && at != end;
         at.increment(problem)) {
        visit(path_text(at->path().filename()), at->is_directory(broken));
    }
    if (problem) throw error({folder}, "cannot read: " + problem.message());
#endif
}

inline folder_content list_folder(const std::string& folder) {
    folder_content found;
    for_each_in_folder(folder, [&](std::string_view name, bool is_folder) {
        // macOS leaves "._" files of metadata beside those that it copies.
        if (!name.starts_with("._")) (is_folder ? found.folders : found.files).emplace_back(name);
    });
    std::sort(found.folders.begin(), found.folders.end(), natural_less);
    return found;
}

/// 3 for the prefix "rank_" and the name "rank_3".
inline std::optional<std::int64_t> number_after(std::string_view prefix, std::string_view name) noexcept {
    if (!name.starts_with(prefix) || !all_digits(name.substr(prefix.size()))) return std::nullopt;
    return parse_integer(name.substr(prefix.size()));
}

/// Whether a file name that a dump itself gives stays within the dump's folder.
inline bool stays_inside(std::string_view name) {
    const std::filesystem::path path = path_from_text(name);
    return !name.empty() && !contains(name, std::string_view("\0", 1)) && !path.has_root_path() &&
           std::find(path.begin(), path.end(), "..") == path.end();
}

}  // namespace assay::inline ASSAY_ABI::detail
