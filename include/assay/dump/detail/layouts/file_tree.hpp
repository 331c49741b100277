/// Sorts every file of a tree by what it is: a tensor, an archive of them, one that is not compared, or no tensor.
#pragma once

#include <assay/dump/detail/layouts/stray_files.hpp>
#include <assay/io/detail/files/tree_walk.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class file_role { npy, archive, not_compared };

struct tree_file {
    std::string path;
    std::string name;  ///< The way from the root, without an ending that a layout claims.
    file_role role = file_role::npy;
    std::string reason{};  ///< Why it is not compared.
};

struct file_tree {
    std::vector<tree_file> files{};
    std::vector<dump_problem> problems{};
    std::size_t other_files = 0;
};

/// The length of the longest ending of `name` that a layout claims, or that one of assay's own would; else 0.
inline std::size_t claimed_ending(std::string_view name, const std::vector<any_layout>& layouts) noexcept {
    std::size_t longest = 0;
    const auto consider = [&](std::string_view ending) {
        if (ends_with_ignoring_case(name, ending)) longest = (std::max)(longest, ending.size());
    };
    for (const std::string_view ending : archive_endings) consider(ending);
    for (const any_layout& layout : layouts) std::for_each(layout.endings().begin(), layout.endings().end(), consider);
    return longest;
}

inline const any_layout* layout_for(const std::string& path, const std::vector<any_layout>& layouts) {
    const std::filesystem::path root = path_from_text(path);
    const auto found =
        std::find_if(layouts.begin(), layouts.end(), [&](const any_layout& each) { return each.recognizes(root); });
    return found != layouts.end() ? &*found : nullptr;
}

inline error no_layout_for(const std::string& path) {
    return {{path}, "none of the layouts reads this file; add one of <assay/dump/all_layouts.hpp> to the options"};
}

inline void add_file(file_tree& tree, std::string path, std::string name, entry_kind kind,
                     const std::vector<any_layout>& layouts) {
    std::size_t claimed = claimed_ending(name, layouts);
    // Caches and version control have files of their own with these endings.
    if (claimed != 0 && contains(" .bin .metadata ", ending_between_blanks(name)) && is_known_side_file(name))
        claimed = 0;
    if (claimed != 0 || ends_with_ignoring_case(name, npy_ending)) {
        name.resize(name.size() - (claimed != 0 ? claimed : npy_ending.size()));
        tree.files.push_back({std::move(path), std::move(name), claimed != 0 ? file_role::archive : file_role::npy});
    } else if (dump_file_name(name) == api_file_name && layout_for(path, layouts) == nullptr) {
        tree.problems.push_back({no_layout_for(path), {dump_folder_of(name)}});
    } else if (const std::string_view layout = optional_layout_for(name);
               !layout.empty() && !is_known_side_file(name)) {
        tree.files.push_back({std::move(path), std::move(name), file_role::not_compared,
                              concat({"reading it needs ", layout, " among the layouts"})});
    } else if (std::string reason = why_not_compared(path, name, kind); !reason.empty()) {
        // Only its content tells such a file from other JSON, so no layout claims its ending.
        const bool is_read = reason == unread_polygraphy_text && layout_for(path, layouts) != nullptr;
        tree.files.push_back({std::move(path), std::move(name), is_read ? file_role::archive : file_role::not_compared,
                              std::move(reason)});
    } else {
        ++tree.other_files;
    }
}

/// Adds all that is in `folder` and not `is_left_out`. `prefix` is the way to it from the root.
inline void add_folder(file_tree& tree, const std::string& folder, const std::string& prefix,
                       const std::vector<any_layout>& layouts, function_ref<bool(const std::string&)> is_left_out) {
    for (tree_walk walk(folder, folder_links::every_way, is_left_out); const auto visited = walk.next();) {
        if (visited->problem) tree.problems.push_back({*visited->problem, {prefix + visited->prefix}});
        if (tree.files.empty()) tree.files.reserve(visited->entries.size());
        for (const auto& [name, kind] : visited->entries) {
            std::string path = path_in(visited->path, name);
            if (is_folder(kind) || (is_left_out && is_left_out(path))) continue;
            add_file(tree, std::move(path), concat({prefix, visited->prefix, name}), kind, layouts);
        }
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
