/// Appends one run's measurements to a CSV history.
///
///     const std::vector<assay::measurement> tonight{{"bert", 120.9}, {"resnet", 9.4}};
///     assay::record_measurements("times.csv", "2024-03-07", tonight, assay::pretty_writer(std::cout));
///
/// Any number of processes may do so at once, and one that is killed leaves the history whole. POSIX only.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>
#include <assay/trend/measurement.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Which number stands for a series' repeats.
enum class repeat_reduction { best, mean };

struct record_options {
    repeat_reduction keep = repeat_reduction::best;
    std::vector<std::string> higher_is_better{};  ///< Series whose best value is their highest, as it is of a rate.
    std::vector<std::string> lower_is_better{};   ///< Series that are only named like a rate.
};

/// Creates the file if need be, and adds a column for each new series. The report has a row for each series recorded
/// and one for each measurement left out. Whenever it throws, also from `writer`, the history is as it was.
ASSAY_API summary record_measurements(const std::filesystem::path& history_file, std::string_view label,
                                      std::span<const measurement> measurements, writer_ref writer,
                                      const record_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/record.hpp>
#endif
