/// Takes measurements from the logs of repeated runs. How a log is read is a policy.
///
///     const auto tonight = assay::measure_logs({"logs"}, assay::mindspore_timer{});
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/trend/measurement.hpp>

#include <algorithm>
#include <concepts>
#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// What counts when a log gives its result more than once, as when it compiles several graphs.
enum class log_rule { first, sum };

template <class Measurer>
concept log_measurer = requires(const Measurer measurer, const std::filesystem::path& file, text_reader& log) {
    /// Whether a file found in a folder is one of its logs.
    { measurer.takes(file) } -> std::same_as<bool>;
    /// Throws assay::error for a log without its result, as a crashed run leaves.
    { measurer.measure(log) } -> std::same_as<std::vector<measurement>>;
};

namespace detail::trend {

/// A log's name without its ending and its repeat: `bert2.log` gives bert, `gpt2_1_0.log` gives gpt2.
inline std::string series_of_log(const std::filesystem::path& log) {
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
template <log_measurer Measurer>
std::vector<std::filesystem::path> logs_at(const std::filesystem::path& source, const Measurer& measurer) {
    std::error_code problem;
    if (!std::filesystem::is_directory(source, problem)) return {source};
    std::vector<std::filesystem::path> logs;
    for (std::filesystem::directory_iterator entry(source, problem), end; !problem && entry != end;
         entry.increment(problem)) {
        if (measurer.takes(entry->path())) logs.push_back(entry->path());
    }
    if (problem) throw error({path_text(source)}, "cannot read: " + problem.message());
    if (logs.empty()) throw error({path_text(source)}, "the folder holds no log");
    std::sort(logs.begin(), logs.end(),
              [](const auto& a, const auto& b) { return natural_less(path_text(a), path_text(b)); });
    return logs;
}

}  // namespace detail::trend

/// `sources` are logs, or folders of them. One that cannot be read or measured gives a measurement that says so.
template <log_measurer Measurer>
std::vector<measurement> measure_logs(const std::vector<std::filesystem::path>& sources, const Measurer& measurer) {
    std::vector<measurement> all;
    const auto attempt = [&](const std::filesystem::path& path, const auto& action) {
        try {
            action();
        } catch (const error& problem) {
            all.push_back(detail::trend::unreadable(detail::path_text(path), problem));
        }
    };
    for (const std::filesystem::path& source : sources) {
        std::vector<std::filesystem::path> logs;
        attempt(source, [&] { logs = detail::trend::logs_at(source, measurer); });
        for (const std::filesystem::path& path : logs) {
            attempt(path, [&] {
                text_reader log(path);
                for (measurement& found : measurer.measure(log)) {
                    found.source = log.name();
                    all.push_back(std::move(found));
                }
            });
        }
    }
    return all;
}

}  // namespace assay::inline ASSAY_ABI
