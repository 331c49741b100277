/// Walks a tree of folders, and tells of everything in each: files, links, dead links and special files.
///
///     for (tree_walk walk(root, folder_links::once); const auto folder = walk.next();) use(folder->entries);
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/io/detail/files/folder.hpp>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// What a walk does with a link to a folder. One that leads back to a folder above it is never followed.
enum class folder_links {
    skip,
    once,  ///< Each folder is visited once. Links wait until the rest is done, so that folders keep their own names.
    every_way,  ///< A folder is visited under each name that leads to it.
};

struct visited_folder {
    std::string path;                     ///< It starts with the root.
    std::string prefix{};                 ///< The way from the root, with a slash at its end; empty for the root.
    std::vector<folder_entry> entries{};  ///< In no order.
    std::optional<error> problem{};       ///< Why it was not listed, or not to its end.
};

class tree_walk {
public:
    /// It does not enter a folder whose path `is_left_out`.
    tree_walk(const std::string& root, folder_links links, function_ref<bool(const std::string&)> is_left_out = {})
        : links_(links), is_left_out_(is_left_out) {
        waiting_.push_back({{root}});
    }

    /// The root first, and each folder before those in it, which come in natural order.
    std::optional<visited_folder> next() {
        while (!waiting_.empty()) {
            pending now = std::move(waiting_.front());
            waiting_.pop_front();
            try {
                if (!enter(now)) continue;
                if (const folder_snapshot* known = snapshot_in_use::of(now.folder.path))
                    now.folder.entries.reserve(known->entries.size());
                for_each_entry(now.folder.path, [&](std::string_view name, entry_kind kind) {
                    now.folder.entries.push_back({std::string(name), kind});
                    return true;
                });
            } catch (const error& problem) {
                now.folder.problem = problem;
            }
            queue_folders_in(now);
            return std::move(now.folder);
        }
        return std::nullopt;
    }

private:
    // Links that fork at each level would have a small tree listed without end.
    static constexpr std::size_t deepest = 100;
    static constexpr std::size_t most_ways = 1000;

    struct pending {
        visited_folder folder;
        std::string real_path{};  // Without links; empty until it has been looked up.
        std::size_t depth = 0;
    };

    /// False for a folder that is not to be visited again.
    bool enter(pending& now) {
        const std::string& path = now.folder.path;
        if (now.real_path.empty()) {
            std::error_code problem;
            now.real_path = path_text(std::filesystem::canonical(path_from_text(path), problem));
            if (problem) throw error({path}, "cannot read: " + problem.message());
        }
        if (links_ != folder_links::every_way) return ++visits_[now.real_path] == 1;
        above_.resize(now.depth);
        if (std::find(above_.begin(), above_.end(), now.real_path) != above_.end()) return false;
        above_.push_back(now.real_path);
        if (above_.size() > deepest)
            throw error({path}, "folders are nested deeper than the limit of " + count_text(deepest));
        if (++visits_[now.real_path] <= most_ways) return true;
        waiting_.clear();
        now.folder.prefix.clear();  // The walk ends here, so the problem is that of the whole tree.
        throw error({path}, "links lead here in more ways than the limit of " + count_text(most_ways));
    }

    void queue_folders_in(const pending& parent) {
        std::vector<pending> soon;
        std::vector<folder_entry> folders;
        for (const folder_entry& each : parent.folder.entries) {
            if (links_ == folder_links::skip ? each.kind == entry_kind::folder : is_folder(each.kind))
                folders.push_back(each);
        }
        std::sort(folders.begin(), folders.end(), [](auto& a, auto& b) { return natural_less(a.name, b.name); });
        for (const auto& [name, kind] : folders) {
            if (is_left_out_ && is_left_out_(path_in(parent.folder.path, name))) continue;
            const bool linked = kind == entry_kind::linked_folder;
            pending child{{path_in(parent.folder.path, name), concat({parent.folder.prefix, name, "/"})},
                          linked ? "" : path_in(parent.real_path, name),
                          parent.depth + 1};
            linked&& links_ == folder_links::once ? waiting_.push_back(std::move(child))
                                                  : soon.push_back(std::move(child));
        }
        waiting_.insert(waiting_.begin(), soon.begin(), soon.end());
    }

    folder_links links_;
    function_ref<bool(const std::string&)> is_left_out_;
    std::deque<pending> waiting_;
    std::vector<std::string> above_;  // The real paths from the root down to the folder in hand.
    std::map<std::string, std::size_t> visits_;
};

}  // namespace assay::inline ASSAY_ABI::detail
