/// Splits one run into its ranks and steps, so that every file under its root belongs to one of them.
#pragma once

#include <assay/dump/capture_layout.hpp>
#include <assay/dump/detail/layouts/plain_lister.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>
#include <assay/dump/mindspore_layout.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// "step1/rank_0/x" has both. The first folder of each kind counts.
inline part_key key_in_folders(std::string_view name) {
    part_key key;
    if (!contains(name, "/")) return key;
    const auto number_in = [](std::string_view folder, std::string_view word) -> part_number {
        if (!equal_ignoring_case(folder.substr(0, word.size()), word)) return std::nullopt;
        folder.remove_prefix(word.size());
        return number_after(folder.starts_with('_') || folder.starts_with('-') ? folder.substr(0, 1) : "", folder);
    };
    for (const std::string_view folder : split(name.substr(0, name.rfind('/')), '/')) {
        if (!key.step) key.step = number_in(folder, "step");
        if (!key.rank) key.rank = number_in(folder, "rank");
    }
    return key;
}

/// Tensors beside a framework's dump are compared too, but the other side need not have them.
inline dump_listing list_beside_dump(file_tree tree, const std::vector<any_layout>& layouts) {
    dump_listing found = plain_lister(layouts).list(std::move(tree));
    for (dump_entry& entry : found.entries) entry.optional = true;
    found.order_is_guess = false;
    return found;
}

/// Adds a part for each rank and step that the tree's folders name. Files that hold no tensor make no part of their
/// own.
template <class List>
void add_parts_of(std::vector<dump_part>& parts, file_tree tree, List list) {
    std::map<part_key, file_tree> by_key;
    for (tree_file& each : tree.files) by_key[key_in_folders(each.name)].files.push_back(std::move(each));
    for (dump_problem& each : tree.problems)
        by_key[key_in_folders(each.may_hold.front())].problems.push_back(std::move(each));
    for (auto& [key, files] : by_key) {
        parts.push_back(
            {key.rank, key.step, [list, held = std::make_shared<file_tree>(std::move(files))] { return list(*held); }});
    }
    if (parts.empty()) parts.push_back({.list = [] { return dump_listing(); }});
    parts.front().list = [listed = std::move(parts.front().list), others = tree.other_files] {
        dump_listing found = listed();
        found.other_files += others;
        return found;
    };
}

/// A part's listing, and after it whatever else lies in the folders that the part claims.
inline dump_listing with_unused_files(dump_listing listed, const std::vector<std::string>& claims,
                                      const std::string& root, const std::vector<any_layout>& layouts) {
    std::unordered_set<std::string_view> used(listed.used_files.begin(), listed.used_files.end());
    for (const dump_entry& entry : listed.entries) {
        if (!entry.file.empty()) used.insert(entry.file);
    }
    for (const dump_problem& problem : listed.problems) used.insert(problem.cause.where().file);
    const auto is_used = [&](const std::string& path) { return used.contains(path); };
    file_tree unused;
    for (const std::string& claim : claims) {
        const std::string name = claim.starts_with(path_in(root, "")) ? claim.substr(path_in(root, "").size()) : "";
        if (is_used(claim)) continue;
        const entry_kind kind = entry_kind_of(path_from_text(claim));
        is_folder(kind) ? add_folder(unused, claim, path_in(name, ""), layouts, is_used)
                        : add_file(unused, claim, name, kind, layouts);
    }
    append(listed, list_beside_dump(std::move(unused), layouts));
    return listed;
}

/// Makes a layout's parts account for every file under `root`, if they say which they claim.
inline std::vector<dump_part> covering_root(std::vector<dump_part> parts, const std::string& root,
                                            const std::vector<any_layout>& layouts) {
    std::unordered_set<std::string> claimed;
    for (dump_part& part : parts) {
        if (part.claims.empty()) continue;
        claimed.insert(part.claims.begin(), part.claims.end());
        part.list = [list = std::move(part.list), claims = part.claims, root, &layouts] {
            return with_unused_files(list(), claims, root, layouts);
        };
    }
    if (claimed.empty() || claimed.contains(root) || !is_folder(entry_kind_of(path_from_text(root)))) return parts;
    file_tree rest;
    add_folder(rest, root, "", layouts, [&](const std::string& path) { return claimed.contains(path); });
    add_parts_of(parts, std::move(rest),
                 [&layouts](file_tree files) { return list_beside_dump(std::move(files), layouts); });
    return parts;
}

/// Lists the `parts` now, and makes new ones by `key_of` each name. Each of those can be listed once.
inline std::vector<dump_part> split_by_names(const std::vector<dump_part>& parts,
                                             function_ref<part_key(std::string_view)> key_of) {
    std::vector<dump_part> pieces;
    for (const dump_part& part : parts) {
        dump_listing whole;
        try {
            whole = part.list();
        } catch (const error& problem) {
            whole.problems.push_back({problem});
        }
        std::map<part_key, dump_listing> by_key;
        for (dump_entry& entry : std::exchange(whole.entries, {}))
            by_key[key_of(entry.name)].entries.push_back(std::move(entry));
        for (dump_problem& problem : std::exchange(whole.problems, {})) {
            by_key[key_of(problem.may_hold.empty() ? "" : problem.may_hold.front())].problems.push_back(
                std::move(problem));
        }
        for (auto& [key, listing] : by_key) listing.order_is_guess = whole.order_is_guess;
        append(by_key.empty() ? by_key[{}] : by_key.begin()->second, std::move(whole));
        for (auto& [key, listing] : by_key) {
            dump_part& piece = pieces.emplace_back(part);
            piece.step = key.step;
            piece.rank = key.rank;
            piece.list = [held = std::make_shared<dump_listing>(std::move(listing))] { return std::move(*held); };
        }
    }
    return pieces;
}

struct run_parts {
    std::vector<dump_part> parts;
    bool is_plain_tree = false;  ///< Its ranks and steps, if it has any, are only what its folders are called.
};

/// By the first layout that recognizes `root`: the caller's, then the built-in ones. `layouts` must outlive the parts.
inline run_parts parts_of(const std::filesystem::path& root, const std::vector<any_layout>& layouts) {
    const std::string top = path_text(root);
    std::error_code problem;
    if (!std::filesystem::exists(std::filesystem::status(root, problem)))
        throw error({top}, "cannot read: " + problem.message());
    for (const any_layout& layout : layouts) {
        if (layout.recognizes(root)) return {covering_root(layout.parts(root), top, layouts)};
    }
    if (capture_layout::recognizes(root)) return {covering_root(capture_layout::parts(root), top, layouts)};
    if (std::vector<dump_part> found = mindspore_layout::parts(root); !found.empty())
        return {covering_root(std::move(found), top, layouts)};
    if (!is_folder(entry_kind_of(root))) return {{{.list = [root, &layouts] { return list_plain(root, layouts); }}}};
    file_tree tree;
    add_folder(tree, top, "", layouts, {});
    run_parts plain{{}, true};
    add_parts_of(plain.parts, std::move(tree),
                 [&layouts](file_tree files) { return plain_lister(layouts).list(std::move(files)); });
    return plain;
}

}  // namespace assay::inline ASSAY_ABI::detail
