/// Reads the summary that MindSpore's generate_report.py writes.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/json/json_value.hpp>

#include <algorithm>
#include <filesystem>

namespace assay::inline ASSAY_ABI::detail::trend {

/// The best log of a network, relative to the folder of logs.
inline std::filesystem::path best_log_of(const json_value& network) {
    const json_value& named = network.at("min_file");
    std::filesystem::path log = path_from_text(named.as_string());
    if (log.has_root_path() || std::find(log.begin(), log.end(), "..") != log.end()) {
        named.reject("a file in the folder of logs");
    }
    return log;
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
