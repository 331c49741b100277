/// Lists the tests of a tree and their logs, as a naming policy tells them. Standard library only.
///
///     for (const assay::found_log& log : assay::find_logs("tests", assay::dotted_naming{}).logs) use(log.path);
///
/// Tests may nest. Links are followed, and a folder that several paths lead to is listed once.
#pragma once

#include <assay/baseline/detail/folder_walk.hpp>
#include <assay/baseline/naming.hpp>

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
    const auto add_logs = [&](const std::string& folder, const std::vector<std::string>& files) {
        if (std::none_of(files.begin(), files.end(), [&](const auto& path) { return naming.marks_test(path); })) return;
        for (const std::string& path : files) {
            if (auto served = naming.parse(path)) found.logs.push_back({path, folder, std::move(*served)});
        }
    };
    for (const auto& [path, problem] : detail::baseline::folder_walk(root).run(add_logs)) {
        found.unreadable.push_back({path, problem});
    }
    std::sort(found.logs.begin(), found.logs.end(), [](const found_log& a, const found_log& b) {
        return std::tie(a.test, a.path) < std::tie(b.test, b.path);
    });
    return found;
}

}  // namespace assay::inline ASSAY_ABI
