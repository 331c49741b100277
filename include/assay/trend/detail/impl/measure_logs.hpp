/// The bodies of trend/measure_logs.hpp: which files are logs, and of which series.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/io/detail/files/folder.hpp>
#include <assay/trend/detail/record/repeats.hpp>
#include <assay/trend/measure_logs.hpp>

#include <algorithm>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::trend {

ASSAY_API bool has_log_ending(const std::filesystem::path& file) {
    return equal_ignoring_case(path_text(file.extension()), ".log");
}

ASSAY_API std::string series_of_log(const std::filesystem::path& log) {
    const std::string stem = path_text(log.stem());
    std::string_view name = stem;
    for (std::size_t at = 0;
         (at = name.find_last_of("_-.")) != std::string_view::npos && at != 0 && all_digits(name.substr(at + 1));) {
        name = name.substr(0, at);
    }
    if (name == stem && !all_digits(name)) name = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return std::string(name);
}

/// `source` itself, or if it is a folder, the logs in it in natural order.
inline std::vector<std::filesystem::path> logs_at(const std::filesystem::path& source,
                                                  function_ref<bool(const std::filesystem::path&)> is_log) {
    std::error_code problem;
    if (!std::filesystem::is_directory(source, problem)) return {source};
    std::vector<std::filesystem::path> logs;
    for_each_entry(path_text(source), [&](std::string_view name, entry_kind kind) {
        const std::filesystem::path file = source / path_from_text(name);
        if (is_file(kind) && is_log(file)) logs.push_back(file);
        return true;
    });
    if (logs.empty()) throw error({path_text(source)}, "the folder holds no log");
    std::sort(logs.begin(), logs.end(),
              [](const auto& a, const auto& b) { return natural_less(path_text(a), path_text(b)); });
    return logs;
}

ASSAY_API std::vector<measurement> measure_each_log(const std::vector<std::filesystem::path>& sources,
                                                    function_ref<bool(const std::filesystem::path&)> is_log,
                                                    function_ref<std::vector<measurement>(text_reader&)> measure) {
    std::vector<measurement> all;
    const auto attempt = [&](const std::filesystem::path& path, const auto& action) {
        try {
            action();
        } catch (const error& problem) {
            all.push_back(unreadable(path_text(path), problem));
        }
    };
    for (const std::filesystem::path& source : sources) {
        std::vector<std::filesystem::path> logs;
        attempt(source, [&] { logs = logs_at(source, is_log); });
        for (const std::filesystem::path& path : logs) {
            attempt(path, [&] {
                text_reader log(path);
                for (measurement& found : measure(log)) {
                    found.source = log.name();
                    all.push_back(std::move(found));
                }
            });
        }
    }
    return all;
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
