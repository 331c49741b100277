/// Tensor files without ranks or steps: an npy file, or a tree of npy files and archives. It is the layout of
/// whatever no other recognizes; name it only to keep a tree from being taken for a framework's dump.
///
///     options.layouts = {assay::plain_layout{.archives = assay::all_layouts()}};
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/layout.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class plain_lister {
public:
    explicit plain_lister(const std::vector<any_layout>& archives) : archives_(archives) {}

    dump_listing list(const std::filesystem::path& root) && {
        const std::string path = path_text(root);
        if (is_folder(entry_kind_of(root))) {
            add_folder(path, "");
        } else if (is_archive_name(path) || ends_with_ignoring_case(path, ".json")) {
            add_archive(path, "");
        } else {
            found_.entries.push_back({path_text(root.stem()), path});
        }
        return in_natural_order(std::move(found_));
    }

private:
    static constexpr std::size_t deepest_folder = 100;

    /// Links that fork at each level would have a small tree listed without end.
    static constexpr std::size_t most_ways_to_a_folder = 1000;

    /// An archive in a tree is like a folder of its tensors. The usual "model" adds nothing to their names, so that a
    /// model's folder also pairs with a single file.
    static std::string archive_prefix(const std::string& prefix, const std::string& stem) {
        return stem == "model" ? prefix : prefix + stem + '/';
    }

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

    void add_files(const std::string& folder, const std::string& prefix, std::vector<std::string> names) {
        std::sort(names.begin(), names.end());
        for (const std::string& name : names) {
            if (!ends_with_ignoring_case(name, shard_index_ending)) continue;
            add_index(path_in(folder, name),
                      archive_prefix(prefix, name.substr(0, name.size() - shard_index_ending.size())));
        }
        for (const std::string& name : names) {
            const std::string path = path_in(folder, name);
            const auto stem = [&] { return name.substr(0, name.rfind('.')); };
            if (ends_with_ignoring_case(name, npy_ending)) {
                found_.entries.push_back({prefix + stem(), path});
            } else if (is_archive_name(name) && !shards_.contains(path)) {
                add_archive(path, archive_prefix(prefix, stem()));
            } else if (name == api_file_name && layout_for(path) == nullptr) {
                found_.problems.push_back({no_layout_for(path), {prefix}});
            }
        }
    }

    /// The shards that it names are not listed again under their own names.
    void add_index(const std::string& path, const std::string& prefix) {
        std::size_t entry = found_.entries.size();
        std::size_t problem = found_.problems.size();
        add_archive(path, prefix);
        for (; entry < found_.entries.size(); ++entry) shards_.insert(found_.entries[entry].file);
        for (; problem < found_.problems.size(); ++problem) shards_.insert(found_.problems[problem].cause.where().file);
    }

    void add_archive(const std::string& path, const std::string& prefix) {
        try {
            const any_layout* layout = layout_for(path);
            if (layout == nullptr) throw no_layout_for(path);
            for (const dump_part& part : layout->parts(path_from_text(path))) append(part.list(), prefix);
        } catch (const error& problem) {
            found_.problems.push_back({problem, {prefix}});
        }
    }

    void append(dump_listing members, const std::string& prefix) {
        for (dump_entry& entry : members.entries) found_.entries.emplace_back(std::move(entry)).name.insert(0, prefix);
        for (dump_problem& problem : members.problems) {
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
    std::set<std::string> shards_;
    std::set<std::string> open_folders_;
    std::map<std::string, std::size_t> visits_;
    bool given_up_ = false;
};

}  // namespace detail

/// Names are relative paths without their endings, then archive keys. Run order is the natural order of names.
struct plain_layout {
    std::vector<any_layout> archives{};  ///< For npz and safetensors files. One that none of them reads is an error.

    [[nodiscard]] static bool recognizes(const std::filesystem::path&) noexcept { return true; }
    [[nodiscard]] std::vector<dump_part> parts(const std::filesystem::path& root) const {
        return {{.list = [root, layouts = archives] { return detail::plain_lister(layouts).list(root); }}};
    }
};

}  // namespace assay::inline ASSAY_ABI
