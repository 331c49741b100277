/// Picks a dump from the folder that MindSpore's save_graphs fills.
///
///     assay::newest_mindspore_dump("graphs", "validate");  // graphs/16_validate_0090.ir
#pragma once

#include <assay/io/file.hpp>
#include <assay/trace/scanning.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::trace {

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
    std::error_code problem;
    for (std::filesystem::directory_iterator entry(folder, problem), end; !problem && entry != end;
         entry.increment(problem)) {
        std::error_code dangling;
        names.push_back(path_text(entry->path().filename()) + (entry->is_directory(dangling) ? "/" : ""));
    }
    if (problem) throw error({path_text(folder)}, "cannot read: " + problem.message());
    std::sort(names.begin(), names.end(), natural_less);
    return names;
}

}  // namespace detail::trace

/// The dump of `phase` with the highest last number. File times play no part: a copy or a checkout changes them.
inline std::filesystem::path newest_mindspore_dump(const std::filesystem::path& folder, std::string_view phase) {
    namespace trace = detail::trace;
    const std::vector<std::string> names = trace::names_in(folder);
    std::set<std::string_view> phases;
    std::string_view newest;
    std::string_view newest_serial;
    for (const std::string& name : names) {
        const auto dump = trace::parse_dump_name(name);
        if (!dump) continue;
        phases.insert(dump->phase);
        if (dump->phase != phase || detail::natural_less(dump->serial, newest_serial)) continue;
        newest = name;
        newest_serial = dump->serial;
    }
    if (!newest.empty()) return folder / detail::path_from_text(newest);
    throw error({detail::path_text(folder)}, "no IR file is named <number>_" + std::string(phase) + "_<number>.ir; " +
                                                 (phases.empty() ? "files found: " + trace::listed(names)
                                                                 : "phases found: " + detail::join(phases, ", ")));
}

}  // namespace assay::inline ASSAY_ABI
