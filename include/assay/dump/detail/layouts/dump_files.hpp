/// What the built-in layouts share: the files of a dump, and the names by which they refer to each other.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/dump/layout.hpp>
#include <assay/io/detail/files/folder.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view statistic_file_name = "statistic.csv";
inline constexpr std::string_view mapping_file_name = "mapping.csv";
inline constexpr std::string_view api_file_name = "dump.json";
inline constexpr std::string_view npy_ending = ".npy";
inline constexpr std::string_view npz_ending = ".npz";
inline constexpr std::string_view safetensors_ending = ".safetensors";
inline constexpr std::string_view shard_index_ending = ".safetensors.index.json";
inline constexpr std::string_view checkpoint_file_name = ".metadata";
inline constexpr std::array archive_endings{npz_ending, safetensors_ending, shard_index_ending};

/// More lines than this that name no tensor, and the rest of a CSV file is given up.
inline constexpr std::size_t most_damaged_lines = 1000;

inline error too_many_damaged_lines(const location& where) {
    return {where,
            "more lines are damaged than the limit of " + count_text(most_damaged_lines) + "; the rest is not read"};
}

inline bool is_archive_name(std::string_view name) noexcept {
    return ends_with_ignoring_case(name, npz_ending) || ends_with_ignoring_case(name, safetensors_ending);
}

/// The layout that reads a file with this ending, among those without which a tree can still be compared. Else empty.
inline std::string_view optional_layout_for(std::string_view name) noexcept {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> layouts{{{".pt", "torch_layout"},
                                                                                    {".pth", "torch_layout"},
                                                                                    {".gguf", "gguf_layout"},
                                                                                    {".onnx", "onnx_layout"},
                                                                                    {".pb", "onnx_layout"},
                                                                                    {".bin", "raw_layout"},
                                                                                    {".raw", "raw_layout"}}};
    for (const auto& [ending, layout] : layouts) {
        if (ends_with_ignoring_case(name, ending)) return layout;
    }
    return {};
}

constexpr std::string_view dump_file_name(std::string_view path) noexcept { return path.substr(path.rfind('/') + 1); }

/// Empty, or with its slash.
inline std::string dump_folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// Also what cannot be examined, and a broken link, so that reading it reports it.
inline bool may_exist(const std::string& path) {
    std::error_code unknown;
    return std::filesystem::symlink_status(path_from_text(path), unknown).type() !=
           std::filesystem::file_type::not_found;
}

/// Throws on a pipe or a device, which could be read for ever.
inline std::filesystem::path regular_path(const std::string& text) {
    std::filesystem::path path = path_from_text(text);
    if (entry_kind_of(path) == entry_kind::special) throw error({text}, "not a regular file");
    return path;
}

/// 3 for the prefix "rank_" and the name "rank_3".
inline std::optional<std::int64_t> number_after(std::string_view prefix, std::string_view name) noexcept {
    if (!name.starts_with(prefix) || !all_digits(name.substr(prefix.size()))) return std::nullopt;
    return parse_integer(name.substr(prefix.size()));
}

/// Whether a file name that a dump itself gives stays within the dump's folder, on POSIX and Windows alike.
inline bool stays_inside(std::string_view name) {
    const bool has_drive = name.size() > 2 && is_letter(name[0]) && name.substr(1, 2) == ":/";
    if (name.empty() || has_drive || name.find_first_of(std::string_view("\\\0", 2)) != std::string_view::npos)
        return false;
    const std::filesystem::path path = path_from_text(name);
    return !path.has_root_path() && std::find(path.begin(), path.end(), "..") == path.end();
}

/// Makes it an entry whose row is that error.
inline void mark_unreadable(dump_entry& entry, const error& problem) {
    entry.statistics.reset();
    entry.read = [problem]() -> tensor { throw error(problem); };
}

inline void append(dump_listing& all, dump_listing more) {
    if (all.entries.empty()) all.entries.swap(more.entries);
    std::move(more.entries.begin(), more.entries.end(), std::back_inserter(all.entries));
    std::move(more.problems.begin(), more.problems.end(), std::back_inserter(all.problems));
    std::move(more.used_files.begin(), more.used_files.end(), std::back_inserter(all.used_files));
    std::move(more.warnings.begin(), more.warnings.end(), std::back_inserter(all.warnings));
    all.other_files += more.other_files;
    all.order_is_guess = all.order_is_guess || more.order_is_guess;
}

/// A part that stands for a folder that could not be listed, so that other ranks and steps are still compared.
inline dump_part unreadable_part(std::optional<std::int64_t> rank, std::optional<std::int64_t> step,
                                 const std::string& folder, const error& problem) {
    return {rank, step, [problem]() -> dump_listing { throw error(problem); }, false, {folder}};
}

/// It is no assay::error, so that no layout takes it for one damaged file and goes on.
struct out_of_memory : std::bad_alloc {
    explicit out_of_memory(std::string reading) noexcept : file(std::move(reading)) {}
    std::string file;
};

/// Calls `read`, and has `path` named if memory runs out.
template <class Read>
auto while_reading(const std::string& path, Read read) {
    try {
        return read();
    } catch (const out_of_memory&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw out_of_memory(path);
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
