/// Measurements over time: a row for each run, oldest first, and a column for each series.
///
///     assay::history nights{"date", {"2024-03-06", "2024-03-07"}, {{"bert", {120.4, 121.1}}}};
#pragma once

#include <assay/core/error.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct history_series {
    std::string name{};
    std::vector<double> values{};  ///< One for each label. NaN is a gap.
};

struct history {
    std::string label_name{};           ///< What the labels are: "date", "commit".
    std::vector<std::string> labels{};  ///< They may repeat. Readers give dates in ISO form.
    std::vector<history_series> series{};
    std::string source{};  ///< The file it was read from, for messages.
};

struct history_options {
    std::vector<std::string> series{};  ///< Read only these; other columns may then hold anything. Empty: all.
    std::string sheet{};                ///< Of a workbook. Empty: the first with a table.
};

}  // namespace assay::inline ASSAY_ABI
