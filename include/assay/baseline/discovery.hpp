/// Lists the tests of a tree and their logs, as a naming policy tells them. Standard library only.
///
///     for (const assay::found_log& log : assay::find_logs("tests", assay::dotted_naming{}).logs) use(log.path);
///
/// Tests may nest. Links are followed, and a folder that several paths lead to is listed once.
#pragma once

#include <assay/baseline/naming.hpp>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct found_log {
    std::string path{};  ///< From the root, with forward slashes.
    std::string test{};  ///< Its folder, likewise; "." for the root itself.
    assay::platform platform{};
};

struct unreadable_folder {
    std::string path{};
    std::string cause{};
};

struct log_listing {
    std::filesystem::path root{};
    std::vector<std::string> axes{};
    std::vector<found_log> logs{};  ///< By test, then by path, bytewise.
    std::vector<unreadable_folder> unreadable{};
};

namespace detail::baseline {

/// Visits each folder once. Links wait until all real folders are done, so that those keep their own names.
class folder_walk {
public:
    explicit folder_walk(std::filesystem::path root) : root_(std::move(root)) {}

    /// Calls `visit(folder, paths of its files)`, and returns the folders that could not be listed.
    template <class Visit>
    std::vector<unreadable_folder> run(Visit visit) && {
        while (!waiting_.empty()) {
            const pending next = std::move(waiting_.front());
            waiting_.pop_front();
            visit(next.folder, list(next.folder, next.real));
        }
        std::sort(unreadable_.begin(), unreadable_.end(), [](const auto& a, const auto& b) { return a.path < b.path; });
        return std::move(unreadable_);
    }

private:
    struct pending {
        std::string folder;
        std::filesystem::path real{};  // Its path without links; empty when that has to be looked up.
    };

    static std::string child(const std::string& folder, const std::string& name) {
        return folder == "." ? name : folder + '/' + name;
    }

    std::vector<std::string> list(const std::string& folder, std::filesystem::path real) {
        std::error_code problem;
        if (real.empty()) real = std::filesystem::canonical(root_ / path_from_text(folder), problem);
        if (!problem && !seen_.insert(real.native()).second) return {};
        std::vector<std::string> files;
        std::set<std::string> links;
        std::filesystem::directory_iterator entry;
        if (!problem) entry = std::filesystem::directory_iterator(real, problem);
        for (; !problem && entry != std::filesystem::directory_iterator(); entry.increment(problem)) {
            std::error_code broken;
            std::string path = child(folder, path_text(entry->path().filename()));
            if (!entry->is_directory(broken)) {
                // Reading a pipe or a device could wait for ever. A broken link is kept, to be reported.
                if (entry->is_regular_file(broken) || broken) files.push_back(std::move(path));
            } else if (entry->is_symlink(broken)) {
                links.insert(std::move(path));
            } else {
                waiting_.push_front({std::move(path), entry->path()});
            }
        }
        for (const std::string& link : links) waiting_.push_back({link});
        if (problem && folder == ".") throw error({path_text(root_)}, "cannot list: " + problem.message());
        if (problem) unreadable_.push_back({folder, "cannot list: " + problem.message()});
        return files;
    }

    std::filesystem::path root_;
    std::deque<pending> waiting_{pending{"."}};
    std::set<std::filesystem::path::string_type> seen_;
    std::vector<unreadable_folder> unreadable_;
};

}  // namespace detail::baseline

/// Throws only when `root` itself cannot be listed. A `root` that is a file is the one log, whatever its name.
template <log_naming Naming = dotted_naming>
log_listing find_logs(const std::filesystem::path& root, const Naming& naming = {}) {
    if (std::error_code absent; std::filesystem::is_regular_file(root, absent)) {
        const std::string name = detail::path_text(root.filename());
        return {root.parent_path(), naming.axis_names(), {{name, ".", naming.parse(name).value_or(platform{})}}};
    }
    log_listing found{root, naming.axis_names()};
    const auto add_logs = [&](const std::string& folder, const std::vector<std::string>& files) {
        if (std::none_of(files.begin(), files.end(), [&](const auto& path) { return naming.marks_test(path); })) return;
        for (const std::string& path : files) {
            if (auto served = naming.parse(path)) found.logs.push_back({path, folder, std::move(*served)});
        }
    };
    found.unreadable = detail::baseline::folder_walk(root).run(add_logs);
    std::sort(found.logs.begin(), found.logs.end(), [](const found_log& a, const found_log& b) {
        return std::tie(a.test, a.path) < std::tie(b.test, b.path);
    });
    return found;
}

}  // namespace assay::inline ASSAY_ABI
