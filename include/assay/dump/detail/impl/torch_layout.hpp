/// The bodies of dump/torch_layout.hpp.
#pragma once

#include <assay/dump/detail/layouts/file_listing.hpp>
#include <assay/dump/torch_layout.hpp>
#include <assay/tensor/detail/formats/torch_checkpoint.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail {

/// It names a file only for a number without a name, so that files of one kind share one warning.
inline void warn_of_numbers(dump_listing& found, const plain_numbers& numbers, const std::string& path) {
    if (numbers.count == 0) return;
    std::vector<std::string> names;
    names.reserve(numbers.names.size() + 1);
    for (const std::string& name : numbers.names) names.push_back(in_quotes(name.empty() ? path : name));
    if (numbers.count > names.size()) names.push_back("and " + count_text(numbers.count - names.size()) + " more");
    found.warnings.push_back(concat({"what PyTorch saved has ", counted(numbers.count, "plain Python number"),
                                     ", which assay does not compare: ", join(names, ", ")}));
}

inline dump_listing list_checkpoint(const byte_range& metadata) {
    const std::string& path = metadata.name();
    torch_checkpoint stored(metadata, [&](const std::string& name) { return file_named_by(path, name); });
    dump_listing found = listing_of(std::move(stored.tensors), path, false);
    for (const auto& named : stored.files) found.used_files.push_back(named.second);
    warn_of_numbers(found, stored.numbers, path);
    return found;
}

inline dump_entry entry_without_tensor(const std::string& name, const std::string& path) {
    const auto refuse = [path]() -> tensor { throw unsupported_array({path}, "it holds no tensor"); };
    return {.name = name, .file = path, .read = refuse, .optional = true};
}

/// Adds the tensors of the file at `path` that `choose` leaves, or else why they cannot be listed.
inline void add_listed(dump_listing& all, const std::string& path, const std::string& prefix,
                       function_ref<void(std::vector<named_tensor>&)> choose) {
    try {
        torch_file stored = while_reading(path, [&] { return torch_file(byte_range::of_file(path)); });
        std::vector<named_tensor>& tensors = stored.tensors;
        choose ? choose(tensors) : warn_of_numbers(all, stored.numbers, path);
        if (tensors.empty()) all.entries.push_back(entry_without_tensor(prefix, path));
        for (named_tensor& each : tensors)
            all.entries.push_back(
                {.name = prefix + each.name, .file = path, .read = std::move(each.read), .optional = !each.is_decoded});
    } catch (const error& problem) {
        all.problems.push_back({problem, {prefix}});
    }
}

inline constexpr std::string_view sglang_mark = "___dump_index=";

struct sglang_file {
    std::string path;
    std::optional<std::int64_t> step{};
    std::optional<std::int64_t> rank{};
    std::optional<std::int64_t> index{};
    std::string name{};
};

/// Nothing unless the name has the tags that the dumper always writes.
inline std::optional<sglang_file> parse_sglang_name(const std::string& folder, const std::string& file_name) {
    if (!file_name.ends_with(".pt") || !contains(file_name, sglang_mark)) return std::nullopt;
    sglang_file made{path_in(folder, file_name)};
    std::vector<std::string_view> tags;
    for (std::string_view rest = std::string_view(file_name).substr(0, file_name.size() - 3); !rest.empty();) {
        std::string_view tag = rest.substr(0, rest.find("___"));
        rest.remove_prefix((std::min)(rest.size(), tag.size() + 3));
        if (take(tag, "step=") || take(tag, "forward_pass_id=")) {
            made.step = parse_integer(tag);
        } else if (take(tag, "rank=")) {
            made.rank = parse_integer(tag);
        } else if (take(tag, "dump_index=")) {
            made.index = parse_integer(tag);
        } else if (take(tag, "name=")) {
            made.name = tag;
        } else if (!is_one_of(tag, {"recompute_status=disabled", "recompute_status=original"}) &&
                   !is_one_of(tag.substr(0, tag.find('=')), {"pp_rank", "tp_rank", "cp_rank", "ep_rank", "etp_rank"})) {
            tags.push_back(tag);
        }
    }
    std::sort(tags.begin(), tags.end());
    for (const std::string_view tag : tags) made.name.append(".").append(tag);
    return made.index && made.rank ? std::optional(made) : std::nullopt;
}

/// A file holds a dict of the "value" and its "meta" data, or in older versions the value alone.
inline void keep_sglang_value(std::vector<named_tensor>& tensors) {
    std::erase_if(tensors, [](const named_tensor& each) { return each.name.starts_with("meta."); });
    for (named_tensor& each : tensors) {
        const bool is_wrapped = each.name == "value" || each.name.starts_with("value.");
        each.name = is_wrapped ? each.name.substr(5) : each.name.empty() ? "" : "." + each.name;
    }
}

/// Each rank of tensor parallelism is a part. What follows its number, a stage or a group of experts, starts the names.
inline void add_megatron_step(std::vector<dump_part>& parts, const std::string& folder,
                              std::optional<std::int64_t> step) {
    std::map<std::int64_t, std::map<std::string, std::string>> prefixes_by_rank;
    for (const std::string& file_name : files_in(folder, "mp_rank_")) {
        std::string_view rest = file_name;
        if (!take(rest, "mp_rank_") || !rest.ends_with(".pth")) continue;
        rest.remove_suffix(4);
        if (const auto rank = parse_integer(take_while(rest, is_digit)))
            prefixes_by_rank[*rank][path_in(folder, file_name)] = take(rest, "_") ? concat({"stage_", rest, "/"}) : "";
    }
    for (const auto& [rank, prefixes] : prefixes_by_rank) {
        dump_part& part = parts.emplace_back(dump_part{rank, step, [files = prefixes] {
                                                           dump_listing found;
                                                           for (const auto& [path, prefix] : files)
                                                               add_listed(found, path, prefix, {});
                                                           return found;
                                                       }});
        for (const auto& named : prefixes) part.claims.push_back(named.first);
    }
}

}  // namespace detail

ASSAY_API bool torch_layout::recognizes(const std::filesystem::path& root) {
    const std::string path = detail::path_text(root);
    const std::string ending = detail::ending_between_blanks(path);
    if (!detail::contains(" .pt .pth .bin .ckpt .metadata ", ending) || is_folder(detail::entry_kind_of(root)))
        return false;
    try {
        return ending != " .bin " ||
               detail::has_torch_magic(detail::byte_range::of_file(path).head(detail::torch_magic_size));
    } catch (const error&) {
        return true;  // Listing it says why it cannot be read.
    }
}

ASSAY_API dump_listing torch_layout::list(const std::filesystem::path& file) {
    const std::string path = detail::path_text(file);
    const auto bytes = detail::byte_range::of_file(path);
    if (detail::dump_file_name(path) == detail::checkpoint_file_name) return detail::list_checkpoint(bytes);
    // Other programs use the other endings too.
    if (!detail::contains(" .pt .pth ", detail::ending_between_blanks(path)) &&
        !detail::has_torch_magic(bytes.head(detail::torch_magic_size)))
        return detail::listing_of_stray(path);
    detail::torch_file stored(bytes);
    dump_listing found = detail::listing_of(std::move(stored.tensors), path, true);
    detail::warn_of_numbers(found, stored.numbers, path);
    return found;
}

ASSAY_API std::vector<dump_part> sglang_layout::parts(const std::filesystem::path& root) {
    using detail::sglang_file;
    std::map<std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>>, std::vector<sglang_file>> by_part;
    if (!is_folder(detail::entry_kind_of(root))) return {};
    for (const std::string& name : detail::files_in(detail::path_text(root), detail::sglang_mark)) {
        if (auto parsed = detail::parse_sglang_name(detail::path_text(root), name))
            by_part[{parsed->rank, parsed->step}].push_back(*parsed);
    }
    std::vector<dump_part> found;
    for (auto& [key, files] : by_part) {
        std::sort(files.begin(), files.end(), [](const sglang_file& a, const sglang_file& b) {
            return std::tie(a.index, a.path) < std::tie(b.index, b.path);
        });
        dump_part& part =
            found.emplace_back(dump_part{key.first, key.second, [in_order = files] {
                                             dump_listing listed;
                                             for (const sglang_file& each : in_order)
                                                 detail::add_listed(listed, each.path, each.name, [](auto& tensors) {
                                                     detail::keep_sglang_value(tensors);
                                                 });
                                             return listed;
                                         }});
        for (const sglang_file& each : files) part.claims.push_back(each.path);
    }
    return found;
}

ASSAY_API std::vector<dump_part> megatron_layout::parts(const std::filesystem::path& root) {
    std::vector<dump_part> found;
    if (!is_folder(detail::entry_kind_of(root))) return found;
    const std::string top = detail::path_text(root);
    detail::add_megatron_step(found, top, {});
    for (const std::string& name : detail::folders_in(top)) {
        if (const auto step = detail::number_after("iter_", name))
            detail::add_megatron_step(found, detail::path_in(top, name), step);
    }
    return found;
}

}  // namespace assay::inline ASSAY_ABI
