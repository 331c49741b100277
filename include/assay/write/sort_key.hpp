/// What to put a report's rows in order by.
///
///     assay::sort_key slowest_first{.column = "ratio", .descending = true};
#pragma once

#include <assay/core/version.hpp>

#include <string>

namespace assay::inline ASSAY_ABI {

struct sort_key {
    std::string column{};  ///< Or "name", "verdict" or "message".
    bool descending = false;
};

}  // namespace assay::inline ASSAY_ABI
