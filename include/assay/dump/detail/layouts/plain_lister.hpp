/// Lists the files of a tree as tensors, each named by its path.
#pragma once

#include <assay/dump/detail/layouts/file_tree.hpp>
#include <assay/dump/detail/layouts/run_order.hpp>
#include <assay/tensor/detail/formats/npy_header.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class plain_lister {
public:
    explicit plain_lister(const std::vector<any_layout>& layouts) : layouts_(layouts) {}

    dump_listing list(file_tree tree) && {
        std::sort(tree.files.begin(), tree.files.end(), [](const tree_file& a, const tree_file& b) {
            return a.name != b.name ? natural_less(a.name, b.name) : a.path < b.path;
        });
        dump_listing found{.problems = std::move(tree.problems), .other_files = tree.other_files};
        std::map<const tree_file*, dump_listing> archives = list_archives(tree.files);
        std::vector<std::string_view> sources;
        for (const tree_file& each : tree.files) {
            if (each.role == file_role::not_compared || named_by_others_.contains(each.path)) continue;
            sources.emplace_back(each.name);
            each.role == file_role::npy ? found.entries.push_back({each.name, each.path})
                                        : append(found, std::move(archives[&each]));
        }
        const bool order_is_known = !found.order_is_guess && are_numbered(sources);
        found = in_run_order(std::move(found), order_is_known);
        for (const tree_file& each : tree.files) {
            if (each.role == file_role::not_compared && !named_by_others_.contains(each.path))
                found.entries.push_back(not_compared(each));
        }
        return found;
    }

    /// A file that is the whole dump. Whatever its ending, it may be an npy file.
    dump_listing list_file(const std::string& path) && {
        if (claimed_ending(path, layouts_) != 0 || ends_with_ignoring_case(path, ".json"))
            return list_archive({path, ""});
        return {{{path_text(path_from_text(path).stem()), path}}};
    }

private:
    static dump_entry not_compared(const tree_file& file) {
        const auto refuse = [path = file.path, why = file.reason]() -> tensor { throw unsupported_array({path}, why); };
        return {.name = file.name, .file = file.path, .read = refuse, .optional = true};
    }

    /// Those with the longest endings go first, since an index has a longer one than the shards that it names.
    std::map<const tree_file*, dump_listing> list_archives(const std::vector<tree_file>& files) {
        std::multimap<std::size_t, const tree_file*, std::greater<>> by_ending;
        for (const tree_file& each : files) {
            if (each.role == file_role::archive) by_ending.emplace(claimed_ending(each.path, layouts_), &each);
        }
        std::map<const tree_file*, dump_listing> listed;
        for (const auto& [ending, archive] : by_ending) {
            if (!named_by_others_.contains(archive->path)) listed[archive] = list_archive(*archive);
        }
        return listed;
    }

    /// An archive in a tree is like a folder of its tensors. The usual "model" adds nothing to their names, so that a
    /// model's folder also pairs with a single file.
    dump_listing list_archive(const tree_file& archive) {
        const bool adds_nothing = archive.name.empty() || dump_file_name(archive.name) == "model";
        const std::string prefix = adds_nothing ? dump_folder_of(archive.name) : archive.name + '/';
        dump_listing members;
        try {
            const std::filesystem::path file = regular_path(archive.path);
            const any_layout* layout = layout_for(archive.path, layouts_);
            if (layout == nullptr) throw no_layout_for(archive.path);
            for (const dump_part& part : layout->parts(file)) append(members, while_reading(archive.path, part.list));
        } catch (const error& problem) {
            members.problems.push_back({problem});
        }
        if (members.entries.empty() && members.problems.empty()) ++members.other_files;
        const auto note = [&](const std::string& file) {
            if (file != archive.path) named_by_others_.insert(file);
        };
        for (dump_entry& entry : members.entries) {
            note(entry.file);
            entry.name = entry.name.empty() && members.entries.size() == 1 ? archive.name : prefix + entry.name;
        }
        for (dump_problem& problem : members.problems) {
            note(problem.cause.where().file);
            for (std::string& start : problem.may_hold) start.insert(0, prefix);
        }
        std::for_each(members.used_files.begin(), members.used_files.end(), note);
        return members;
    }

    const std::vector<any_layout>& layouts_;
    std::set<std::string> named_by_others_;
};

inline dump_listing list_plain(const std::filesystem::path& root, const std::vector<any_layout>& layouts) {
    if (!is_folder(entry_kind_of(root))) return plain_lister(layouts).list_file(path_text(root));
    file_tree tree;
    add_folder(tree, path_text(root), "", layouts, {});
    return plain_lister(layouts).list(std::move(tree));
}

}  // namespace assay::inline ASSAY_ABI::detail
