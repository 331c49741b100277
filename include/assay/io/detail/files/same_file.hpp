/// Whether two paths lead to one file, however they are spelled or linked.
#pragma once

#include <assay/io/detail/files/file.hpp>

#include <filesystem>
#include <optional>
#include <system_error>

namespace assay::inline ASSAY_ABI::detail {

/// Where a chain of symbolic links ends, whether or not a file is there. Nothing if it goes in a circle.
inline std::optional<std::filesystem::path> behind_links(std::filesystem::path path) {
    constexpr int max_links = 40;
    std::error_code not_a_link;
    for (int i = 0; i < max_links; ++i) {
        const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
        if (not_a_link) return path;
        path = path.parent_path() / next;
    }
    return std::nullopt;
}

/// Where a file that does not exist yet would be made.
inline std::filesystem::path future_place(const std::filesystem::path& path) {
    std::error_code problem;
    const std::filesystem::path whole = std::filesystem::absolute(behind_links(path).value_or(path), problem);
    const std::filesystem::path place = std::filesystem::weakly_canonical(whole, problem);
    return problem ? path : place;
}

/// Also for a file that does not exist yet.
inline bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code problem;
    if (std::filesystem::exists(a, problem)) return std::filesystem::equivalent(a, b, problem);
    return !std::filesystem::exists(b, problem) && future_place(a) == future_place(b);
}

}  // namespace assay::inline ASSAY_ABI::detail
