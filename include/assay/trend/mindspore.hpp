/// MindSpore's compile profile: the block that starts `TotalTime = 1.29408, [19]` and lists `[parse]: 0.449277`.
///
///     const auto tonight = assay::measure_logs({"logs"}, assay::mindspore_measurer{});
///     const auto phases = assay::read_compile_phases("logs/bert2.log");
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/trend/measure_logs.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct compile_phase {
    std::string name{};  ///< "TotalTime", or a dotted path such as "optimize.opt_a.a_1".
    double seconds = 0;

    friend bool operator==(const compile_phase&, const compile_phase&) = default;
};

/// Each phase follows its parent, and the total comes first. Throws if the log has no profile block.
ASSAY_API std::vector<compile_phase> read_compile_phases(const std::filesystem::path& log,
                                                         log_reduction keep = log_reduction::first);

/// As CSV with the columns name and seconds, which `assay bench` compares.
ASSAY_API void write_compile_phases(std::span<const compile_phase> phases, output destination);

/// A network's compile time: TotalTime less task_emit. Its logs are called `bert1.log` or `reid_1_0.log`.
struct mindspore_measurer {
    log_reduction keep = log_reduction::first;

    [[nodiscard]] static bool recognizes(const std::filesystem::path& file) {
        return detail::trend::has_log_ending(file) && detail::is_digit(file.stem().string().back());
    }

    [[nodiscard]] ASSAY_API std::vector<measurement> measure(text_reader& log) const;
};

static_assert(log_measurer<mindspore_measurer>);

/// The JSON of generate_report.py: for each series its logs' times, then min_time, min_file and avg_time.
ASSAY_API void write_mindspore_summary(std::span<const measurement> measurements, output destination);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/mindspore.hpp>
#endif
