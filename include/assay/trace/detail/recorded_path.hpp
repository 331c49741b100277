/// Paths as another machine wrote them, compared by whole components and without asking the file system.
#pragma once

#include <assay/core/detail/strings.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// An absolute path's first component is its root: "" or a drive, such as "C:".
using path_parts = std::vector<std::string>;

constexpr bool has_drive(std::string_view path) noexcept {
    return path.size() >= 2 && is_letter(path[0]) && path[1] == ':';
}

constexpr bool is_absolute(std::string_view path) noexcept {
    return path.starts_with('/') || path.starts_with('\\') || has_drive(path);
}

/// Either slash parts components; "." goes, and ".." takes its folder with it.
inline path_parts parts_of(std::string path) {
    std::replace(path.begin(), path.end(), '\\', '/');
    path_parts parts;
    if (path.starts_with('/')) parts.emplace_back();
    const std::size_t fixed = is_absolute(path) ? 1 : 0;
    for (const std::string_view part : split(path, '/')) {
        if (part == ".." && parts.size() > fixed && parts.back() != "..") {
            parts.pop_back();
        } else if (!part.empty() && part != ".") {
            parts.emplace_back(part);
        }
    }
    return parts;
}

/// Letter case does not matter in a path from Windows.
inline bool ignores_case(const path_parts& recorded) { return !recorded.empty() && has_drive(recorded.front()); }

/// Whether the components of one of `folders` stand in `path` in a row.
inline bool lies_in_any(const path_parts& path, const std::vector<std::string>& folders) {
    return std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
        const path_parts wanted = parts_of(folder);
        return !wanted.empty() && std::search(path.begin(), path.end(), wanted.begin(), wanted.end()) != path.end();
    });
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
