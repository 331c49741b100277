/// A safetensors file, or the index of a sharded one, as a dump, alone or in a tree. Opt-in: link assay::json.
///
///     assay::compare_dumps("new.safetensors", "reference/", writer, {.layouts = {assay::safetensors_layout()}});
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/layout.hpp>
#include <assay/tensor/safetensors.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Names are the keys, in natural order.
class safetensors_layout {
public:
    [[nodiscard]] static bool recognizes(const std::filesystem::path& root) {
        const std::string path = detail::path_text(root);
        return is_file(detail::entry_kind_of(root)) && (is_archive(path) || is_index(path));
    }

    [[nodiscard]] static std::vector<dump_part> parts(const std::filesystem::path& root) {
        return {{.list = [path = detail::path_text(root)] {
            dump_listing found;
            is_archive(path) ? add_archive(found, path, {}) : add_index(found, path);
            return detail::in_natural_order(std::move(found));
        }}};
    }

private:
    static bool is_archive(const std::string& path) {
        return detail::ends_with_ignoring_case(path, detail::safetensors_ending);
    }

    static bool is_index(const std::string& path) {
        constexpr std::size_t sample_size = 1 << 16;
        if (detail::ends_with_ignoring_case(path, ".index.json")) return true;
        return detail::ends_with_ignoring_case(path, ".json") &&
               detail::dump_file_name(path) != detail::api_file_name &&
               detail::contains(text_reader(detail::path_from_text(path)).peek(sample_size), "\"weight_map\"");
    }

    /// A key that is promised and not there is an error when it is read.
    static void add_archive(dump_listing& found, const std::string& path, std::set<std::string> promised) {
        const auto archive = std::make_shared<const safetensors_file>(detail::regular_path(path));
        for (std::string& key : archive->names()) promised.insert(std::move(key));
        for (const std::string& key : promised)
            found.entries.push_back({key, path, [archive, key] { return archive->read(key); }});
    }

    static void add_index(dump_listing& found, const std::string& path) {
        const detail::json_value index = detail::read_json(text_reader(detail::regular_path(path)));
        std::map<std::string, std::set<std::string>> keys_by_shard;
        for (const detail::json_value& placed : index.at("weight_map").as_object()) {
            if (!detail::stays_inside(placed.as_string())) placed.reject("a file inside the index's folder");
            // "./a" and "a" are one shard.
            keys_by_shard[detail::path_text(detail::path_from_text(placed.text).lexically_normal())].insert(placed.key);
        }
        for (const auto& [shard_name, keys] : keys_by_shard) {
            try {
                add_archive(found, detail::dump_folder_of(path) + shard_name, keys);
            } catch (const error& problem) {
                found.problems.push_back({problem, {keys.begin(), keys.end()}});
            }
        }
    }
};

}  // namespace assay::inline ASSAY_ABI
