/// Visits each folder of a tree once. Links wait until all real folders are done, so that those keep their own names.
#pragma once

#include <assay/baseline/detail/error_cause.hpp>
#include <assay/io/detail/files/folder.hpp>

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class folder_walk {
public:
    explicit folder_walk(std::filesystem::path root) : root_(std::move(root)) {}

    /// Calls `visit(folder, paths of its files)`. Returns the folders that could not be listed, each with its problem.
    template <class Visit>
    std::map<std::string, std::string> run(Visit visit) && {
        while (!waiting_.empty()) {
            const pending next = std::move(waiting_.front());
            waiting_.pop_front();
            visit(next.folder, list(next));
        }
        return std::move(unreadable_);
    }

private:
    struct pending {
        std::string folder;
        std::string real{};  // Its path without links; empty when that has to be looked up.
    };

    [[nodiscard]] std::string real_path(const std::string& folder) const {
        std::error_code problem;
        const std::filesystem::path real = std::filesystem::canonical(root_ / path_from_text(folder), problem);
        if (problem) throw error("cannot read: " + problem.message());
        return path_text(real);
    }

    std::vector<std::string> list(const pending& next) {
        std::vector<std::string> files;
        std::set<std::string> links;
        try {
            const std::string real = next.real.empty() ? real_path(next.folder) : next.real;
            if (!seen_.insert(real).second) return {};
            for_each_entry(real, [&](std::string_view name, entry_kind kind) {
                const std::string path = path_in(next.folder == "." ? "" : std::string_view(next.folder), name);
                if (kind == entry_kind::file) files.push_back(path);
                if (kind == entry_kind::folder) waiting_.push_front({path, path_in(real, name)});
                if (kind == entry_kind::linked_folder) links.insert(path);
                return true;
            });
        } catch (const error& problem) {
            if (next.folder == ".") throw error({path_text(root_)}, cause_of(problem));
            unreadable_[next.folder] = cause_of(problem);
        }
        for (const std::string& link : links) waiting_.push_back({link});
        return files;
    }

    std::filesystem::path root_;
    std::deque<pending> waiting_{pending{"."}};
    std::set<std::string> seen_;
    std::map<std::string, std::string> unreadable_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
