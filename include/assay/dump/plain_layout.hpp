/// Tensor files without ranks or steps: an npy, npz or safetensors file, a sharded index, or a tree of those.
/// Opt-in: link assay::json and assay::zip.
#pragma once

#include <assay/dump/folder.hpp>
#include <assay/dump/layout.hpp>
#include <assay/tensor/npz.hpp>
#include <assay/tensor/safetensors.hpp>

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class plain_lister {
public:
    explicit plain_lister(const npy_options& options) : options_(options) {}

    dump_listing list(const std::filesystem::path& root) && {
        const std::string path = path_text(root);
        if (std::filesystem::is_directory(root)) {
            add_folder(path, "");
        } else if (ends_with_ignoring_case(path, ".json")) {
            add_index(path, "");
        } else if (ends_with_ignoring_case(path, archive_ending)) {
            add_archive(path, "");
        } else if (ends_with_ignoring_case(path, npz_ending)) {
            add_npz(path, "");
        } else {
            found_.entries.push_back({path_text(root.stem()), path});
        }
        std::stable_sort(found_.entries.begin(), found_.entries.end(),
                         [](const dump_entry& a, const dump_entry& b) { return natural_less(a.name, b.name); });
        return std::move(found_);
    }

private:
    static constexpr std::string_view archive_ending = ".safetensors";
    static constexpr std::string_view npz_ending = ".npz";
    static constexpr std::string_view index_ending = ".safetensors.index.json";

    /// An archive in a tree is like a folder of its tensors. The usual "model" adds nothing to their names, so that a
    /// model's folder also pairs with a single file.
    static std::string archive_prefix(const std::string& prefix, const std::string& name, std::string_view ending) {
        const std::string stem = name.substr(0, name.size() - ending.size());
        return stem == "model" ? prefix : prefix + stem + '/';
    }

    /// Runs `add`; if it throws, `path` is unreadable, and may have held any name that starts with `prefix`.
    template <class Add>
    void guarded(const std::string& path, const std::string& prefix, Add add) {
        try {
            add();
        } catch (const error& problem) {
            found_.unreadable.push_back({path.substr(path.rfind('/') + 1), problem.what(),
                                         [prefix](const std::string& name) { return name.starts_with(prefix); }});
        }
    }

    void add_folder(const std::string& folder, const std::string& prefix) {
        std::error_code unresolved;
        const auto [visit, first_time] =
            open_folders_.insert(std::filesystem::canonical(path_from_text(folder), unresolved));
        if (!first_time) return;  // A link back to a folder above.
        guarded(folder, prefix, [&] {
            folder_content content = list_folder(folder);
            std::sort(content.files.begin(), content.files.end());
            for (const std::string& name : content.files) {
                if (ends_with_ignoring_case(name, index_ending))
                    add_index(inside(folder, name), archive_prefix(prefix, name, index_ending));
            }
            for (const std::string& name : content.files) add_file(inside(folder, name), prefix, name);
            for (const std::string& name : content.folders) add_folder(inside(folder, name), prefix + name + '/');
        });
        open_folders_.erase(visit);
    }

    void add_file(const std::string& path, const std::string& prefix, const std::string& name) {
        if (ends_with_ignoring_case(name, ".npy")) {
            found_.entries.push_back({prefix + name.substr(0, name.rfind('.')), path});
        } else if (ends_with_ignoring_case(name, archive_ending) && !shards_.contains(path)) {
            add_archive(path, archive_prefix(prefix, name, archive_ending));
        } else if (ends_with_ignoring_case(name, npz_ending)) {
            add_npz(path, archive_prefix(prefix, name, npz_ending));
        }
    }

    template <class Archive, class Keys>
    void add_members(const std::string& path, const std::string& prefix, const std::shared_ptr<const Archive>& archive,
                     const Keys& keys) {
        for (const std::string& key : keys)
            found_.entries.push_back({prefix + key, path, [archive, key] { return archive->read(key); }});
    }

    void add_npz(const std::string& path, const std::string& prefix) {
        guarded(path, prefix, [&] {
            const auto archive = std::make_shared<const npz_file>(path_from_text(path), options_, open_zips_);
            add_members(path, prefix, archive, archive->names());
        });
    }

    void add_archive(const std::string& path, const std::string& prefix, std::set<std::string> promised = {}) {
        guarded(path, prefix, [&] {
            const auto archive = std::make_shared<const safetensors_file>(path_from_text(path));
            for (std::string& key : archive->names()) promised.insert(std::move(key));
            add_members(path, prefix, archive, promised);
        });
    }

    void add_index(const std::string& path, const std::string& prefix) {
        guarded(path, prefix, [&] {
            const json_value index = read_json(text_reader(path_from_text(path)));
            std::map<std::string, std::set<std::string>> keys_by_shard;
            for (const json_value& placed : index.at("weight_map").as_object()) {
                if (!stays_inside(placed.as_string())) placed.reject("a file inside the index's folder");
                keys_by_shard[path.substr(0, path.rfind('/') + 1) + placed.text].insert(placed.key);
            }
            for (const auto& [shard_path, keys] : keys_by_shard) add_shard(shard_path, prefix, keys);
        });
    }

    /// The index says just which tensors a bad shard would have held.
    void add_shard(const std::string& path, const std::string& prefix, const std::set<std::string>& keys) {
        shards_.insert(path);
        const std::size_t problems = found_.unreadable.size();
        add_archive(path, prefix, keys);
        if (found_.unreadable.size() == problems) return;
        found_.unreadable.back().may_hold = [prefix, keys](const std::string& name) {
            return name.starts_with(prefix) && keys.contains(name.substr(prefix.size()));
        };
    }

    npy_options options_;
    std::shared_ptr<zip_pool> open_zips_ = std::make_shared<zip_pool>();
    dump_listing found_;
    std::set<std::string> shards_;
    std::set<std::filesystem::path> open_folders_;
};

}  // namespace detail

/// Names are archive keys, and relative paths without their endings. Run order is the natural order of names.
struct plain_layout {
    npy_options npz{};  ///< For the members of npz archives.

    [[nodiscard]] static bool recognises(const std::filesystem::path&) noexcept { return true; }
    [[nodiscard]] std::vector<dump_part> parts(const std::filesystem::path& root) const {
        return {{.list = [root, options = npz] { return detail::plain_lister(options).list(root); }}};
    }
};

}  // namespace assay::inline ASSAY_ABI
