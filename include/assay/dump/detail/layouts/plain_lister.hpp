/// Lists the files of a tree as tensors, each named by its path.
#pragma once

#include <assay/dump/detail/layouts/file_tree.hpp>
#include <assay/dump/detail/layouts/run_order.hpp>
#include <assay/tensor/detail/formats/npy_header.hpp>

#include <algorithm>
#include <array>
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
        const std::set<std::string> second_copies = set_second_copies_apart(tree.files);
        std::sort(tree.files.begin(), tree.files.end(), [](const tree_file& a, const tree_file& b) {
            return natural_less(a.name, b.name) || (a.name == b.name && a.path < b.path);
        });
        dump_listing found{.problems = std::move(tree.problems), .other_files = tree.other_files};
        std::map<const tree_file*, dump_listing> archives = list_archives(tree.files);
        std::vector<std::string_view> sources;
        found.entries.reserve(tree.files.size());
        for (const tree_file& each : tree.files) {
            if (each.role == file_role::not_compared || named_by_others_.contains(each.path)) continue;
            sources.emplace_back(each.name);
            if (second_copies.contains(each.path)) {
                for (dump_entry& entry : archives[&each].entries) entry.optional = true;
            }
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
        if (const std::string_view layout = optional_layout_for(path); !layout.empty())
            throw error({path}, concat({"reading it needs ", layout, " among the layouts"}));
        return {{{path_text(path_from_text(path).stem()), path}}};
    }

private:
    /// The usual names of a model add nothing to those of its tensors, so that its folder also pairs with a single
    /// file.
    static bool adds_nothing(const tree_file& archive) {
        std::string_view name = dump_file_name(archive.name);
        if (take(name, "pytorch_model")) return name.empty() || (contains(name, "-of-") && !contains(name, "."));
        return name.empty() || name == "model";
    }

    /// A model's folder may hold it in several formats, and an engine's a tensor as both bytes and npy. Then the first
    /// format keeps the name. The others keep their endings, and need no partner. Returns their paths.
    static std::set<std::string> set_second_copies_apart(std::vector<tree_file>& files) {
        const auto format_of = [](const tree_file& file) {
            constexpr std::array<std::string_view, 8> last{".metadata", ".pt", ".pth", ".ckpt",
                                                           ".gguf",     ".pb", ".bin", ".onnx"};
            for (std::size_t i = 0; i < last.size(); ++i) {
                if (ends_with_ignoring_case(file.path, last[i])) return i + 1;
            }
            return ends_with_ignoring_case(file.path, ".raw") ? last.size() + 1 : 0;
        };
        const auto key_of = [](const tree_file& file) {
            return adds_nothing(file) ? dump_folder_of(file.name) : file.name;
        };
        std::set<std::string> apart;
        if (std::none_of(files.begin(), files.end(), format_of)) return apart;
        std::map<std::string, std::size_t> first_format;
        for (const tree_file& each : files) {
            std::size_t& first = first_format.try_emplace(key_of(each), format_of(each)).first->second;
            first = (std::min)(first, format_of(each));
        }
        for (tree_file& each : files) {
            if (each.role != file_role::archive || first_format[key_of(each)] == format_of(each)) continue;
            each.name = concat({dump_folder_of(each.name), dump_file_name(each.path)});
            apart.insert(each.path);
        }
        return apart;
    }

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

    /// An archive in a tree is like a folder of its tensors.
    dump_listing list_archive(const tree_file& archive) {
        const std::string prefix = adds_nothing(archive) ? dump_folder_of(archive.name) : archive.name + '/';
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
        // Such a file may be one bare tensor, whose name has no slash after it.
        const bool may_be_bare = !optional_layout_for(archive.path).empty() && !adds_nothing(archive);
        for (dump_entry& entry : members.entries) {
            note(entry.file);
            const bool is_bare = entry.name.empty() && (may_be_bare || members.entries.size() == 1);
            entry.name = is_bare ? archive.name : prefix + entry.name;
        }
        for (dump_problem& problem : members.problems) {
            note(problem.cause.where().file);
            for (std::string& start : problem.may_hold)
                start.insert(0, may_be_bare && start.empty() ? archive.name : prefix);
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
