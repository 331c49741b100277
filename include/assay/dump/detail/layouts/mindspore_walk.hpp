/// Finds the step folders of a MindSpore dump, without listing their files where it can.
#pragma once

#include <assay/dump/detail/layouts/mindspore_step.hpp>
#include <assay/io/detail/files/tree_walk.hpp>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class mindspore_walk {
public:
    explicit mindspore_walk(const std::filesystem::path& root) {
        const std::string top = path_text(root);
        const std::vector<std::string> folders = folders_in(top);
        for (const std::string& name : folders) {
            constexpr std::size_t shortest_time = 8;
            if (const auto rank = number_after("rank_", name)) {
                guarded(rank, path_in(top, name), [&] { add_rank(path_in(top, name), rank); });
            } else if (all_digits(name) && name.size() >= shortest_time) {
                guarded({}, path_in(top, name), [&] { add_vendor_run(path_in(top, name)); });
            }
        }
        if (is_lookalike(root)) folders_.clear();
        if (!folders_.empty()) return;
        const auto is_dotted = [](const std::string& name) { return name.starts_with('.'); };
        if (std::all_of(folders.begin(), folders.end(), is_dotted) && looks_like_a_step(top)) {
            folders_[{}].push_back(top);
        } else if (number_after("rank_", path_text((root / "").parent_path().filename()))) {
            guarded({}, top, [&] { add_rank(top, {}); });
            if (is_lookalike(root)) folders_.clear();
        }
    }

    std::vector<dump_part> parts() && {
        for (const auto& [key, folders] : folders_) {
            parts_.push_back({key.first, key.second, [listed = folders] { return list_mindspore_step(listed); },
                              std::any_of(folders.begin(), folders.end(), has_statistics), folders});
        }
        if (!folders_.empty()) std::move(constants_.begin(), constants_.end(), std::back_inserter(parts_));
        return std::move(parts_);
    }

private:
    using number = std::optional<std::int64_t>;

    static bool has_statistics(const std::string& folder) { return may_exist(path_in(folder, statistic_file_name)); }

    /// Goes by the first few files, since a folder of plain tensors may have very many.
    static bool looks_like_a_step(const std::string& folder) {
        bool has_dump_names = false;
        bool has_archives = false;
        int left = 32;
        for_each_entry(folder, [&](std::string_view name, entry_kind) {
            has_dump_names = parse_mindspore_name(name) || unconverted_op_name(name);
            has_archives = has_archives || is_archive_name(name);
            return !has_dump_names && --left != 0;
        });
        return has_dump_names ||
               (!has_archives && (has_statistics(folder) || may_exist(path_in(folder, mapping_file_name))));
    }

    /// Whether only the folders' names are like MindSpore's, and reading the tree so would pass over tensors.
    [[nodiscard]] bool is_lookalike(const std::filesystem::path& root) const {
        std::set<std::string> steps;
        for (const auto& [key, folders] : folders_) {
            for (const std::string& folder : folders) {
                if (has_statistics(folder) || looks_like_a_step(folder)) return false;
                steps.insert(folder);
            }
        }
        if (steps.empty()) return false;
        for (tree_walk walk(path_text(root), folder_links::skip); const auto folder = walk.next();) {
            for (const auto& [name, kind] : folder->entries) {
                const bool is_plain_npy = ends_with_ignoring_case(name, npy_ending) && !parse_mindspore_name(name);
                if (is_archive_name(name) || (is_plain_npy && !steps.contains(folder->path))) return true;
            }
        }
        return false;
    }

    /// A rank that cannot be read must not cost the others their comparison.
    template <class Add>
    void guarded(number rank, const std::string& folder, Add add) {
        try {
            add();
        } catch (const error& problem) {
            parts_.push_back(unreadable_part(rank, {}, folder, problem));
        }
    }

    template <class Visit>
    static void for_each_numbered(const std::string& folder, Visit visit) {
        for (const std::string& name : folders_in(folder)) {
            if (const number found = number_after("", name)) visit(path_in(folder, name), found);
        }
    }

    /// Which constants a graph has depends on how it was compiled, so the other side need not have the same.
    void add_constants(const std::string& folder, number rank) {
        const auto list = [folder] {
            dump_listing found = list_mindspore_step({folder});
            for (dump_entry& entry : found.entries) entry.optional = true;
            return found;
        };
        if (is_folder(entry_kind_of(path_from_text(folder)))) constants_.push_back({rank, {}, list, false, {folder}});
    }

    /// Settings, graphs and execution orders have no numbered folders at these depths.
    void add_rank(const std::string& rank_folder, number rank) {
        const auto add_step = [&](const std::string& folder, number step) { folders_[{rank, step}].push_back(folder); };
        for (const std::string& net : folders_in(rank_folder)) {
            const std::string net_folder = path_in(rank_folder, net);
            for (const std::string& name : folders_in(net_folder)) {
                if (const number step = number_after("step_", name)) add_step(path_in(net_folder, name), step);
                if (!all_digits(name)) continue;
                for_each_numbered(path_in(net_folder, name), add_step);
                add_constants(path_in(path_in(net_folder, name), "constants"), rank);
            }
        }
    }

    void add_vendor_run(const std::string& time_folder) {
        for_each_numbered(time_folder, [&](const std::string& device_folder, number device) {
            // Plain tensors may lie in numbered folders too, so the files must bear the guess out.
            const auto add_step = [&](const std::string& folder, number step) {
                const bool is_step = looks_like_a_step(folder);
                if (is_step) folders_[{device, step}].push_back(folder);
                return is_step;
            };
            for (const std::string& model : folders_in(device_folder)) {
                for_each_numbered(path_in(device_folder, model), [&](const std::string& folder, number step) {
                    if (!add_step(folder, step)) for_each_numbered(folder, add_step);
                });
            }
        });
    }

    std::map<std::pair<number, number>, std::vector<std::string>> folders_;  // By rank and step.
    std::vector<dump_part> parts_;
    std::vector<dump_part> constants_;
};

}  // namespace assay::inline ASSAY_ABI::detail
