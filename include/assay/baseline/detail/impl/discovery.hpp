/// The bodies of baseline/discovery.hpp.
#pragma once

#include <assay/baseline/discovery.hpp>
#include <assay/io/detail/files/tree_walk.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// An error's text without its place.
inline std::string cause_of(const error& problem) {
    return std::string(problem.what()).substr(std::string_view(error(problem.where(), "").what()).size());
}

ASSAY_API void list_logs(log_listing& found, function_ref<bool(std::string_view)> marks_test,
                         function_ref<std::optional<platform>(std::string_view)> parse) {
    if (std::error_code absent; std::filesystem::is_regular_file(found.root, absent)) {
        const std::string name = path_text(found.root.filename());
        found.root = found.root.parent_path();
        return found.logs.push_back({name, ".", parse(name).value_or(platform{})});
    }
    for (tree_walk walk(path_text(found.root), folder_links::once); const auto folder = walk.next();) {
        const std::string test = folder->prefix.empty() ? "." : folder->prefix.substr(0, folder->prefix.size() - 1);
        if (folder->problem && test == ".") throw error(*folder->problem);
        if (folder->problem) found.unreadable.push_back({test, cause_of(*folder->problem)});
        std::vector<std::string> files;
        for (const auto& [name, kind] : folder->entries) {
            if (is_file(kind)) files.push_back(folder->prefix + name);
        }
        if (std::none_of(files.begin(), files.end(), marks_test)) continue;
        for (const std::string& path : files) {
            if (auto served = parse(path)) found.logs.push_back({path, test, std::move(*served)});
        }
    }
    std::sort(found.logs.begin(), found.logs.end(), [](const found_log& a, const found_log& b) {
        return std::tie(a.test, a.path) < std::tie(b.test, b.path);
    });
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
