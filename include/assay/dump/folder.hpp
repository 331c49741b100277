/// Lists one folder, quickly enough for dumps of a million files.
#pragma once

#include <assay/core/number_text.hpp>
#include <assay/io/file.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Base names. Links count as what they lead to; a broken one is a file, so that reading it reports it.
struct folder_content {
    std::vector<std::string> files;    ///< In no order.
    std::vector<std::string> folders;  ///< In natural order.
};

inline folder_content list_folder(const std::string& folder) {
    folder_content found;
    std::error_code problem;
    for (std::filesystem::directory_iterator at(path_from_text(folder), problem), end; !problem && at != end;
         at.increment(problem)) {
        std::string name = path_text(at->path());
        name.erase(0, name.rfind('/') + 1);
        std::error_code broken;
        // macOS leaves "._" files of metadata beside those that it copies.
        if (!name.starts_with("._"))
            (at->is_directory(broken) ? found.folders : found.files).push_back(std::move(name));
    }
    if (problem) throw error({folder}, "cannot read: " + problem.message());
    std::sort(found.folders.begin(), found.folders.end(), natural_less);
    return found;
}

inline std::string inside(const std::string& folder, std::string_view name) {
    std::string path;
    path.reserve(folder.size() + 1 + name.size());
    path.append(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
    return path;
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
