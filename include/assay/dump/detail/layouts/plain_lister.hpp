/// Lists a tree of npy files, and of the files that layouts claim by their endings.
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class plain_lister {
public:
    explicit plain_lister(const std::vector<any_layout>& archives) : archives_(archives) {}

    dump_listing list(const std::filesystem::path& root) && {
        const std::string path = path_text(root);
        if (is_folder(entry_kind_of(root))) {
            add_folder(path, "");
        } else if (claimed_ending(path) != 0 || ends_with_ignoring_case(path, ".json")) {
            add_archive(path, "", "");
        } else {
            found_.entries.push_back({path_text(root.stem()), path});
        }
        return in_natural_order(std::move(found_));
    }

private:
    static constexpr std::size_t deepest_folder = 100;

    /// Links that fork at each level would have a small tree listed without end.
    static constexpr std::size_t most_ways_to_a_folder = 1000;

    void add_folder(const std::string& folder, const std::string& prefix) {
        std::error_code unresolved;
        const std::filesystem::path real = std::filesystem::canonical(path_from_text(folder), unresolved);
        const std::string identity = unresolved ? folder : path_text(real);
        if (!open_folders_.insert(identity).second) return;  // A link back to a folder above.
        try {
            check_limits(folder, ++visits_[identity]);
            folder_listing content = read_folder(folder);
            add_files(folder, prefix, std::move(content.files));
            for (const std::string& name : content.folders) {
                if (!given_up_) add_folder(path_in(folder, name), prefix + name + '/');
            }
        } catch (const error& problem) {
            found_.problems.push_back({problem, {given_up_ ? "" : prefix}});
        }
        open_folders_.erase(identity);
    }

    void check_limits(const std::string& folder, std::size_t visits) {
        if (open_folders_.size() > deepest_folder)
            throw error({folder}, "folders are nested deeper than the limit of " + count_text(deepest_folder));
        given_up_ = visits > most_ways_to_a_folder;
        if (given_up_)
            throw error({folder},
                        "links lead here in more ways than the limit of " + count_text(most_ways_to_a_folder));
    }

    /// The length of the longest ending of `name` that a layout claims, or that one of assay's own would; else 0.
    [[nodiscard]] std::size_t claimed_ending(std::string_view name) const noexcept {
        std::size_t longest = 0;
        const auto consider = [&](std::string_view ending) {
            if (ends_with_ignoring_case(name, ending)) longest = (std::max)(longest, ending.size());
        };
        for (const std::string_view ending : archive_endings) consider(ending);
        for (const any_layout& layout : archives_)
            std::for_each(layout.endings().begin(), layout.endings().end(), consider);
        return longest;
    }

    void add_files(const std::string& folder, const std::string& prefix, std::vector<std::string> names) {
        std::sort(names.begin(), names.end());
        std::multimap<std::size_t, std::string, std::greater<>>
            archives;  // An index has a longer ending than its shards.
        for (const std::string& name : names) {
            if (const std::size_t ending = claimed_ending(name)) {
                archives.emplace(ending, name);
            } else if (ends_with_ignoring_case(name, npy_ending)) {
                found_.entries.push_back(
                    {prefix + name.substr(0, name.size() - npy_ending.size()), path_in(folder, name)});
            } else if (const std::string path = path_in(folder, name);
                       name == api_file_name && layout_for(path) == nullptr) {
                found_.problems.push_back({no_layout_for(path), {prefix}});
            }
        }
        for (const auto& [ending, name] : archives) {
            const std::string path = path_in(folder, name);
            if (!shards_.contains(path)) add_archive(path, prefix, name.substr(0, name.size() - ending));
        }
    }

    /// An archive in a tree is like a folder of its tensors. The usual "model" adds nothing to their names, so that a
    /// model's folder also pairs with a single file.
    void add_archive(const std::string& path, const std::string& folder_prefix, const std::string& stem) {
        const std::string prefix = stem.empty() || stem == "model" ? folder_prefix : folder_prefix + stem + '/';
        try {
            const any_layout* layout = layout_for(path);
            if (layout == nullptr) throw no_layout_for(path);
            for (const dump_part& part : layout->parts(path_from_text(path)))
                append(part.list(), prefix, folder_prefix + stem);
        } catch (const error& problem) {
            found_.problems.push_back({problem, {prefix}});
        }
    }

    void append(dump_listing members, const std::string& prefix, const std::string& bare_name) {
        for (dump_entry& entry : members.entries) {
            shards_.insert(entry.file);
            entry.name = entry.name.empty() && members.entries.size() == 1 ? bare_name : prefix + entry.name;
            found_.entries.push_back(std::move(entry));
        }
        for (dump_problem& problem : members.problems) {
            shards_.insert(problem.cause.where().file);
            for (std::string& start : problem.may_hold) start.insert(0, prefix);
            found_.problems.push_back(std::move(problem));
        }
    }

    [[nodiscard]] const any_layout* layout_for(const std::string& path) const {
        const std::filesystem::path root = regular_path(path);
        const auto found = std::find_if(archives_.begin(), archives_.end(),
                                        [&](const any_layout& each) { return each.recognizes(root); });
        return found != archives_.end() ? &*found : nullptr;
    }

    static error no_layout_for(const std::string& path) {
        return {{path}, "none of the layouts reads this file; add one of <assay/dump/all_layouts.hpp> to the options"};
    }

    const std::vector<any_layout>& archives_;
    dump_listing found_;
    std::set<std::string> shards_;  // The files that archives have named.
    std::set<std::string> open_folders_;
    std::map<std::string, std::size_t> visits_;
    bool given_up_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
