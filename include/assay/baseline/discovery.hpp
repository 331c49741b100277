/// Lists the tests of a tree and their logs, as a naming policy tells them. Standard library only.
///
///     for (const assay::found_log& log : assay::find_logs("tests", assay::dotted_naming{}).logs) use(log.path);
///
/// Tests may nest. Links are followed, and a folder that several paths lead to is listed once.
#pragma once

#include <assay/baseline/detail/error_cause.hpp>
#include <assay/baseline/naming.hpp>
#include <assay/io/detail/files/tree_walk.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct found_log {
    std::string path{};  ///< From the root, with forward slashes.
    std::string test{};  ///< Its folder, likewise; "." for the root itself.
    assay::platform platform{};
};

struct unreadable_folder {
    std::string path{};
    std::string problem{};
};

struct log_listing {
    std::filesystem::path root{};
    std::vector<std::string> axes{};
    std::vector<found_log> logs{};  ///< By test, then by path, bytewise.
    std::vector<unreadable_folder> unreadable{};
};

/// Throws only when `root` itself cannot be listed. A `root` that is a file is the one log, whatever its name.
template <log_naming Naming = dotted_naming>
log_listing find_logs(const std::filesystem::path& root, const Naming& naming = {}) {
    if (std::error_code absent; std::filesystem::is_regular_file(root, absent)) {
        const std::string name = detail::path_text(root.filename());
        return {root.parent_path(), naming.axis_names(), {{name, ".", naming.parse(name).value_or(platform{})}}};
    }
    log_listing found{root, naming.axis_names()};
    for (detail::tree_walk walk(detail::path_text(root), detail::folder_links::once);
         const auto folder = walk.next();) {
        const std::string test = folder->prefix.empty() ? "." : folder->prefix.substr(0, folder->prefix.size() - 1);
        if (folder->problem && test == ".") throw error(*folder->problem);
        if (folder->problem) found.unreadable.push_back({test, detail::baseline::cause_of(*folder->problem)});
        std::vector<std::string> files;
        for (const auto& [name, kind] : folder->entries) {
            if (is_file(kind)) files.push_back(folder->prefix + name);
        }
        if (std::none_of(files.begin(), files.end(), [&](const auto& path) { return naming.marks_test(path); }))
            continue;
        for (const std::string& path : files) {
            if (auto served = naming.parse(path)) found.logs.push_back({path, test, std::move(*served)});
        }
    }
    std::sort(found.logs.begin(), found.logs.end(), [](const found_log& a, const found_log& b) {
        return std::tie(a.test, a.path) < std::tie(b.test, b.path);
    });
    return found;
}

}  // namespace assay::inline ASSAY_ABI
