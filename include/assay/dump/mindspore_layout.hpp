/// MindSpore's graph dumps: `rank_{R}/{net}/{graph}/{step}/*.npy`.
#pragma once

#include <assay/dump/folder.hpp>
#include <assay/dump/layout.hpp>
#include <assay/dump/mindspore_name.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

/// All nets and graphs of one rank and step, in the order of their timestamps.
inline dump_listing list_mindspore_step(const std::vector<std::string>& folders) {
    dump_listing found;
    std::vector<dump_entry> entries;
    std::vector<std::pair<std::uint64_t, std::size_t>> times;
    for (const std::string& folder : folders) {
        for (const std::string& file_name : list_folder(folder).files) {
            if (!file_name.ends_with(".npy")) continue;
            const std::string_view stem = std::string_view(file_name).substr(0, file_name.rfind('.'));
            const auto parsed = parse_mindspore_name(stem);
            times.emplace_back(parsed ? parsed->timestamp : ~std::uint64_t{0}, entries.size());
            entries.push_back(parsed ? parsed->entry(inside(folder, file_name))
                                     : dump_entry{std::string(stem), inside(folder, file_name)});
        }
    }
    std::sort(times.begin(), times.end(), [&](const auto& a, const auto& b) {
        return a.first != b.first ? a.first < b.first : natural_less(entries[a.second].file, entries[b.second].file);
    });
    found.entries.reserve(entries.size());
    for (const auto& timed : times) found.entries.push_back(std::move(entries[timed.second]));
    return found;
}

}  // namespace detail

class mindspore_layout {
public:
    [[nodiscard]] static bool recognises(const std::filesystem::path& root) {
        return std::filesystem::is_directory(root) && !parts(root).empty();
    }

    [[nodiscard]] static std::vector<dump_part> parts(const std::filesystem::path& root) {
        const std::string top = detail::path_text(root);
        std::vector<dump_part> found;
        for (const std::string& name : detail::list_folder(top).folders) {
            const auto rank = name.starts_with("rank_") ? detail::parse_integer(name.substr(5)) : std::nullopt;
            if (!rank) continue;
            for (const auto& [step, folders] : steps_in(detail::inside(top, name))) {
                found.push_back({rank, step, [listed = folders] { return detail::list_mindspore_step(listed); }});
            }
        }
        return found;
    }

private:
    static std::map<std::int64_t, std::vector<std::string>> steps_in(const std::string& rank_folder) {
        std::map<std::int64_t, std::vector<std::string>> folders_by_step;
        for (const std::string& net : detail::list_folder(rank_folder).folders) {
            const std::string net_folder = detail::inside(rank_folder, net);
            for (const std::string& graph : detail::list_folder(net_folder).folders) {
                if (!detail::all_digits(graph)) continue;
                const std::string graph_folder = detail::inside(net_folder, graph);
                for (const std::string& step : detail::list_folder(graph_folder).folders) {
                    if (const auto number = detail::parse_integer(step))
                        folders_by_step[*number].push_back(detail::inside(graph_folder, step));
                }
            }
        }
        return folders_by_step;
    }
};

}  // namespace assay::inline ASSAY_ABI
