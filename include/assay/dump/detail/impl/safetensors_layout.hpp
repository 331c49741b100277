/// The bodies of dump/safetensors_layout.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/layouts/run_order.hpp>
#include <assay/dump/detail/layouts/scaled_fp4.hpp>
#include <assay/dump/safetensors_layout.hpp>
#include <assay/io/detail/json/json_reader.hpp>
#include <assay/tensor/detail/formats/safetensors_archive.hpp>

#include <map>
#include <memory>
#include <set>

namespace assay::inline ASSAY_ABI {

namespace detail {

inline bool is_shard_index(const std::string& path) {
    constexpr std::size_t sample_size = 1 << 16;
    if (ends_with_ignoring_case(path, ".index.json")) return true;
    return ends_with_ignoring_case(path, ".json") && dump_file_name(path) != api_file_name &&
           contains(text_reader(path_from_text(path)).peek(sample_size), "\"weight_map\"");
}

/// Returns whether the keys are in the order in which they were written. A key that is `promised` and not there is an
/// error when it is read.
inline bool add_safetensors(dump_listing& found, const std::string& path, std::set<std::string> promised) {
    const auto archive = std::make_shared<const safetensors_archive>(regular_path(path));
    const std::vector<std::string> written = archive->names_as_written();
    const auto add = [&](const std::string& key) {
        found.entries.push_back({key, path, [archive, key] { return archive->read(key); }});
    };
    for (const std::string& key : written.empty() ? archive->names() : written) {
        promised.erase(key);
        add(key);
    }
    std::for_each(promised.begin(), promised.end(), add);
    return !written.empty();
}

inline void add_indexed_shards(dump_listing& found, const std::string& path) {
    const json_value index = read_json(text_reader(regular_path(path)));
    std::map<std::string, std::set<std::string>> keys_by_shard;
    for (const json_value& placed : index.at("weight_map").as_object()) {
        if (!stays_inside(placed.as_string())) placed.reject("a file inside the index's folder");
        // "./a" and "a" are one shard.
        keys_by_shard[path_text(path_from_text(placed.text).lexically_normal())].insert(placed.key);
    }
    for (const auto& [shard_name, keys] : keys_by_shard) {
        try {
            add_safetensors(found, dump_folder_of(path) + shard_name, keys);
        } catch (const error& problem) {
            found.problems.push_back({problem, {keys.begin(), keys.end()}});
        }
    }
}

}  // namespace detail

ASSAY_API bool safetensors_layout::recognizes(const std::filesystem::path& root) {
    const std::string path = detail::path_text(root);
    return is_file(detail::entry_kind_of(root)) &&
           (detail::ends_with_ignoring_case(path, detail::safetensors_ending) || detail::is_shard_index(path));
}

ASSAY_API dump_listing safetensors_layout::list(const std::filesystem::path& file) {
    const std::string path = detail::path_text(file);
    dump_listing found;
    const bool is_index = !detail::ends_with_ignoring_case(path, detail::safetensors_ending);
    if (is_index) detail::add_indexed_shards(found, path);
    const bool order_is_known = !is_index && detail::add_safetensors(found, path, {});
    detail::find_scaled_fp4(found.entries);
    return detail::in_run_order(std::move(found), order_is_known);
}

}  // namespace assay::inline ASSAY_ABI
