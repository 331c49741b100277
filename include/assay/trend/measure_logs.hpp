/// Takes measurements from the logs of repeated runs. How a log is read is a policy.
///
///     const auto tonight = assay::measure_logs({"logs"}, assay::mindspore_measurer{});
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/io/text_reader.hpp>
#include <assay/trend/measurement.hpp>

#include <concepts>
#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail::trend {
ASSAY_API bool has_log_ending(const std::filesystem::path& file);
/// A log's name without its ending and its repeat: `bert2.log` gives bert, `gpt2_1_0.log` gives gpt2.
ASSAY_API std::string series_of_log(const std::filesystem::path& log);
ASSAY_API std::vector<measurement> measure_each_log(const std::vector<std::filesystem::path>& sources,
                                                    function_ref<bool(const std::filesystem::path&)> is_log,
                                                    function_ref<std::vector<measurement>(text_reader&)> measure);
}  // namespace detail::trend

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
    return detail::trend::measure_each_log(
        sources, [&](const std::filesystem::path& file) { return measurer.recognizes(file); },
        [&](text_reader& log) { return measurer.measure(log); });
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/measure_logs.hpp>
#endif
