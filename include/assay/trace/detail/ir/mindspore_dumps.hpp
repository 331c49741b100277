/// Picks a dump from the folder that MindSpore's save_graphs fills.
#pragma once

#include <assay/io/detail/files/folder.hpp>
#include <assay/trace/detail/scanning.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

struct dump_name {
    std::string_view phase;
    std::string_view serial;  // Without leading zeros.
};

/// The parts of a whole name `<digits>_<phase>_<digits>.ir`.
inline std::optional<dump_name> parse_dump_name(std::string_view name) noexcept {
    if (take_while(name, is_digit).empty() || !take(name, "_") || !name.ends_with(".ir")) return std::nullopt;
    name.remove_suffix(3);
    const std::size_t last = name.rfind('_');
    if (last == nowhere || !all_digits(name.substr(last + 1))) return std::nullopt;
    std::string_view serial = name.substr(last + 1);
    take_while(serial, [](char c) { return c == '0'; });
    return dump_name{name.substr(0, last), serial};
}

/// In natural order; folders end in a slash.
inline std::vector<std::string> names_in(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    for_each_entry(path_text(folder), [&](std::string_view name, entry_kind kind) {
        names.push_back(std::string(name) + (is_folder(kind) ? "/" : ""));
        return true;
    });
    std::sort(names.begin(), names.end(), natural_less);
    return names;
}

/// The dump of `phase` with the highest last number. File times play no part: a copy or a checkout changes them.
inline std::filesystem::path newest_mindspore_dump(const std::filesystem::path& folder, std::string_view phase) {
    const std::vector<std::string> names = names_in(folder);
    std::set<std::string_view> phases;
    std::string_view newest;
    std::string_view newest_serial;
    for (const std::string& name : names) {
        const auto dump = parse_dump_name(name);
        if (!dump) continue;
        phases.insert(dump->phase);
        if (dump->phase != phase || natural_less(dump->serial, newest_serial)) continue;
        newest = name;
        newest_serial = dump->serial;
    }
    if (!newest.empty()) return folder / path_from_text(newest);
    throw error({path_text(folder)},
                "no IR file is named <number>_" + std::string(phase) + "_<number>.ir; " +
                    (phases.empty() ? "files found: " + listed(names) : "phases found: " + join(phases, ", ")));
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
