/// The bodies of dump/api_layout.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/dump/api_layout.hpp>
#include <assay/dump/detail/layouts/api_lister.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>

#include <algorithm>

namespace assay::inline ASSAY_ABI {

namespace detail {

/// `claim` is the file's folder, or the file itself if that was all that was given.
inline void add_api_part(std::vector<dump_part>& found, const std::string& path, const std::string& claim,
                         part_number rank, part_number step) {
    const auto list = [path] { return while_reading(path, [&] { return api_lister(path).list(); }); };
    found.push_back({rank, step, list, true, {claim}});
}

/// A run on one device has a plain "rank" or one "proc{pid}", which is rank 0.
/// With jit cells, pynative/ and graph/ stand above the steps.
inline void add_api_folder(std::vector<dump_part>& found, const std::string& folder, part_number step) {
    std::vector<std::string> folders = folders_in(folder);
    const std::vector<std::string> files = step ? std::vector<std::string>() : files_in(folder, api_file_name);
    // Equal names pair by their order, and a run without jit cells is all like pynative/.
    std::stable_partition(folders.begin(), folders.end(), [](const std::string& name) { return name != "graph"; });
    if (std::count(files.begin(), files.end(), api_file_name) != 0)
        return add_api_part(found, path_in(folder, api_file_name), folder, {}, {});
    const auto is_process = [](const std::string& name) { return number_after("proc", name).has_value(); };
    const bool has_one_process = std::count_if(folders.begin(), folders.end(), is_process) == 1;
    for (const std::string& name : folders) {
        const std::string inner = path_in(folder, name);
        const std::string path = path_in(inner, api_file_name);
        const part_number rank =
            name == "rank" || (has_one_process && is_process(name)) ? 0 : number_after("rank", name);
        if (rank && may_exist(path)) add_api_part(found, path, inner, rank, step);
        const part_number inner_step = step ? std::nullopt : number_after("step", name);
        try {
            if (inner_step || (!step && is_one_of(name, {"pynative", "graph"})))
                add_api_folder(found, inner, inner_step);
        } catch (const error& problem) {
            found.push_back(unreadable_part({}, inner_step, inner, problem));
        }
    }
}

}  // namespace detail

ASSAY_API std::vector<dump_part> api_layout::parts(const std::filesystem::path& root) {
    const std::string top = detail::path_text(root);
    std::vector<dump_part> found;
    if (detail::is_folder(detail::entry_kind_of(root))) {
        detail::add_api_folder(found, top, {});
    } else if (detail::ends_with_ignoring_case(top, ".json") && !detail::ends_with_ignoring_case(top, ".index.json")) {
        detail::add_api_part(found, top, top, {}, {});
    }
    return found;
}

}  // namespace assay::inline ASSAY_ABI
