/// Splits one run into its ranks and steps, so that every file under its root belongs to one of them.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/dump/capture_layout.hpp>
#include <assay/dump/detail/fingerprint/fingerprint_reader.hpp>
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

/// Moves each of the `items` to the empty list for its key. Mostly there is one key, and nothing needs to move.
template <class Item, class KeyOf, class ListFor>
void share_out(std::vector<Item>& items, KeyOf key_of, ListFor list_for) {
    std::vector<part_key> keys(items.size());
    std::transform(items.begin(), items.end(), keys.begin(), key_of);
    if (!keys.empty() && std::count(keys.begin(), keys.end(), keys.front()) == std::ssize(keys))
        return list_for(keys.front()).swap(items);
    for (std::size_t i = 0; i < items.size(); ++i) list_for(keys[i]).push_back(std::move(items[i]));
    items = {};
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
    share_out(
        tree.files, [](const tree_file& each) { return key_in_folders(each.name); },
        [&](const part_key& key) -> auto& { return by_key[key].files; });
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
        share_out(
            whole.entries, [&](const dump_entry& entry) { return key_of(entry.name); },
            [&](const part_key& key) -> auto& { return by_key[key].entries; });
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
    std::vector<dump_part> parts{};
    bool is_plain_tree = false;  ///< Its ranks and steps, if it has any, are only what its folders are called.
    bool is_mindspore_dump = false;
};

/// As a fingerprint, or by the first layout that recognizes `root`: the caller's, then the built-in ones. A plain tree
/// is not walked yet.
inline run_parts recognized_parts(const std::filesystem::path& root, const std::vector<any_layout>& layouts) {
    const std::string top = path_text(root);
    std::error_code problem;
    if (!std::filesystem::exists(std::filesystem::status(root, problem)))
        throw error({top}, "cannot read: " + problem.message());
    if (is_fingerprint(root)) {
        fingerprint_contents stored = fingerprint_reader::read(root);
        return {std::move(stored.parts), stored.is_plain_tree};
    }
    for (const any_layout& layout : layouts) {
        if (layout.recognizes(root)) return {covering_root(layout.parts(root), top, layouts)};
    }
    if (capture_layout::recognizes(root)) return {covering_root(capture_layout::parts(root), top, layouts)};
    if (std::vector<dump_part> found = mindspore_layout::parts(root); !found.empty())
        return {.parts = covering_root(std::move(found), top, layouts), .is_mindspore_dump = true};
    if (!is_folder(entry_kind_of(root))) return {{{.list = [root, &layouts] { return list_plain(root, layouts); }}}};
    return {.is_plain_tree = true};
}

/// Any thread may call it.
inline std::vector<dump_part> plain_parts(const std::filesystem::path& root, const std::vector<any_layout>& layouts) {
    file_tree tree;
    add_folder(tree, path_text(root), "", layouts, {});
    std::vector<dump_part> parts;
    add_parts_of(parts, std::move(tree),
                 [&layouts](file_tree files) { return plain_lister(layouts).list(std::move(files)); });
    return parts;
}

/// `layouts` must outlive the parts.
inline std::vector<run_parts> parts_of(const std::vector<dump_run>& runs, const std::vector<any_layout>& layouts,
                                       std::size_t threads) {
    std::vector<std::optional<folder_snapshot>> roots(runs.size());
    std::vector<run_parts> found;
    found.reserve(runs.size());
    thread_pool pool(threads);
    const auto list_root = [&](std::size_t run) {
        return runs[run].parts ? std::nullopt : snapshot_of(path_text(runs[run].path));
    };
    parallel_in_order(runs.size(), pool, list_root, [&](std::size_t run, std::optional<folder_snapshot> root) {
        const snapshot_in_use listed(roots[run] = std::move(root));
        found.push_back(runs[run].parts ? run_parts{*runs[run].parts} : recognized_parts(runs[run].path, layouts));
    });
    const auto walk = [&](std::size_t run) {
        const snapshot_in_use listed(roots[run]);
        const bool is_unwalked = found[run].is_plain_tree && found[run].parts.empty();
        return is_unwalked ? plain_parts(runs[run].path, layouts) : std::move(found[run].parts);
    };
    parallel_in_order(runs.size(), pool, walk,
                      [&](std::size_t run, std::vector<dump_part> parts) { found[run].parts = std::move(parts); });
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail
