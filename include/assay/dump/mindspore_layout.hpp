/// MindSpore's graph dumps, of tensors or of statistics:
///
///     rank_{R}/{net}/{graph}/{step}/                   MindSpore's own
///     rank_{R}/{time}/step_{S}/                        adump
///     {time}/{device}/{model}/[{model_id}/]{step}/     the vendor runtime's
///
/// One rank's folder, one step's folder or one statistic.csv is also a dump, without the rank or the step.
#pragma once

#include <assay/dump/mindspore_step.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

/// Finds the step folders under a root, without listing their files where it can.
class mindspore_walk {
public:
    explicit mindspore_walk(const std::filesystem::path& root) {
        const std::string top = path_text(root);
        const std::vector<std::string> folders = list_folder(top).folders;
        for (const std::string& name : folders) {
            constexpr std::size_t shortest_time = 8;
            if (const auto rank = number_after("rank_", name)) {
                guarded(rank, [&] { add_rank(inside(top, name), rank); });
            } else if (all_digits(name) && name.size() >= shortest_time) {
                guarded({}, [&] { add_vendor_run(inside(top, name)); });
            }
        }
        if (!folders_.empty()) return;
        const auto is_hidden = [](const std::string& name) { return name.starts_with('.'); };
        if (std::all_of(folders.begin(), folders.end(), is_hidden) && looks_like_a_step(root)) {
            folders_[{}].push_back(top);
        } else if (number_after("rank_", path_text((root / "").parent_path().filename()))) {
            guarded({}, [&] { add_rank(top, {}); });
        }
    }

    std::vector<dump_part> parts() && {
        for (const auto& [key, folders] : folders_) {
            parts_.push_back({key.first, key.second, [listed = folders] { return list_mindspore_step(listed); },
                              std::any_of(folders.begin(), folders.end(), has_statistics)});
        }
        return std::move(parts_);
    }

private:
    using number = std::optional<std::int64_t>;

    static bool has_statistics(const std::string& folder) {
        std::error_code absent;
        return std::filesystem::exists(path_from_text(inside(folder, statistic_file_name)), absent);
    }

    /// Goes by the first few files, since a folder of plain tensors may have very many.
    static bool looks_like_a_step(const std::filesystem::path& folder) {
        std::error_code problem;
        std::filesystem::directory_iterator at(folder, problem);
        bool has_archives = false;
        for (int left = 32; left != 0 && at != std::filesystem::directory_iterator(); --left, at.increment(problem)) {
            const std::string name = path_text(at->path().filename());
            if (parse_mindspore_name(name) || unconverted_op_name(name)) return true;
            has_archives = has_archives || name.ends_with(".npz") || name.ends_with(".safetensors");
        }
        if (has_archives) return false;
        return has_statistics(path_text(folder)) || std::filesystem::exists(folder / mapping_file_name, problem);
    }

    /// A rank that cannot be read must not cost the others their comparison.
    template <class Add>
    void guarded(number rank, Add add) {
        try {
            add();
        } catch (const error& problem) {
            parts_.push_back({rank, {}, [problem]() -> dump_listing { throw error(problem); }});
        }
    }

    template <class Visit>
    static void for_each_numbered(const std::string& folder, Visit visit) {
        for (const std::string& name : list_folder(folder).folders) {
            if (const number found = number_after("", name)) visit(inside(folder, name), found);
        }
    }

    /// Settings, graphs, execution orders and constants have no numbered folders at these depths.
    void add_rank(const std::string& rank_folder, number rank) {
        const auto add_step = [&](const std::string& folder, number step) { folders_[{rank, step}].push_back(folder); };
        for (const std::string& net : list_folder(rank_folder).folders) {
            const std::string net_folder = inside(rank_folder, net);
            for (const std::string& name : list_folder(net_folder).folders) {
                if (const number step = number_after("step_", name)) add_step(inside(net_folder, name), step);
                if (all_digits(name)) for_each_numbered(inside(net_folder, name), add_step);
            }
        }
    }

    void add_vendor_run(const std::string& time_folder) {
        for_each_numbered(time_folder, [&](const std::string& device_folder, number device) {
            // Plain tensors may lie in numbered folders too, so the files must bear the guess out.
            const auto add_step = [&](const std::string& folder, number step) {
                const bool is_step = looks_like_a_step(path_from_text(folder));
                if (is_step) folders_[{device, step}].push_back(folder);
                return is_step;
            };
            for (const std::string& model : list_folder(device_folder).folders) {
                for_each_numbered(inside(device_folder, model), [&](const std::string& folder, number step) {
                    if (!add_step(folder, step)) for_each_numbered(folder, add_step);
                });
            }
        });
    }

    std::map<std::pair<number, number>, std::vector<std::string>> folders_;  // By rank and step.
    std::vector<dump_part> parts_;
};

}  // namespace detail

struct mindspore_layout {
    [[nodiscard]] static bool recognises(const std::filesystem::path& root) { return !parts(root).empty(); }

    [[nodiscard]] static std::vector<dump_part> parts(const std::filesystem::path& root) {
        if (std::filesystem::is_directory(root)) return detail::mindspore_walk(root).parts();
        if (!detail::ends_with_ignoring_case(detail::path_text(root), ".csv")) return {};
        const auto list = [path = detail::path_text(root)] {
            detail::timed_listing found;
            detail::statistic_csv(path).add_to(found);
            return std::move(found).in_run_order();
        };
        return {{.list = list, .has_statistics = true}};
    }
};

}  // namespace assay::inline ASSAY_ABI
