/// Takes measurements from the logs of repeated runs. How a log is read is a policy.
///
///     const auto tonight = assay::measure_logs({"logs"}, assay::mindspore_measurer{});
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/trend/detail/log_files.hpp>
#include <assay/trend/measurement.hpp>

#include <concepts>
#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// What counts when a log gives its result more than once, as when it compiles several graphs.
enum class log_reduction { first, sum };

template <class Measurer>
concept log_measurer = requires(const Measurer measurer, const std::filesystem::path& file, text_reader& log) {
    /// Whether a file found in a folder is one of its logs.
    { measurer.recognizes(file) } -> std::same_as<bool>;
    /// Throws assay::error for a log without its result, as a crashed run leaves.
    { measurer.measure(log) } -> std::same_as<std::vector<measurement>>;
};

/// `sources` are logs, or folders of them. One that cannot be read or measured gives a measurement that says so.
template <log_measurer Measurer>
std::vector<measurement> measure_logs(const std::vector<std::filesystem::path>& sources, const Measurer& measurer) {
    std::vector<measurement> all;
    const auto is_log = [&](const std::filesystem::path& file) { return measurer.recognizes(file); };
    const auto attempt = [&](const std::filesystem::path& path, const auto& action) {
        try {
            action();
        } catch (const error& problem) {
            all.push_back(detail::trend::unreadable(detail::path_text(path), problem));
        }
    };
    for (const std::filesystem::path& source : sources) {
        std::vector<std::filesystem::path> logs;
        attempt(source, [&] { logs = detail::trend::logs_at(source, is_log); });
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
