/// What the summary needs to know of a comparison as a whole. A report keeps it among its settings.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// What some part of some run has. It decides a report's columns.
struct run_contents {
    bool has_statistics = false;
    bool has_origins = false;
    bool has_fingerprints = false;
};

/// The same in every shard of one run.
struct run_facts {
    bool allow_missing = false;
    double min_paired = 0;
    std::string same_path{};     ///< Set if both sides are this one path.
    std::string not_found{};     ///< The ranks and steps that were asked for, and that neither side has.
    std::string actual_parts{};  ///< "ranks 0-3 and step 0"
    std::string expected_parts{};
    std::size_t shared_parts = 0;  ///< The ranks and steps that are on both sides.
    std::size_t rank_count = 0;
    bool pairs_by_value = false;
    std::string advice{};  ///< The flag that would line the runs up, if their ranks or steps suggest one.
};

}  // namespace assay::inline ASSAY_ABI::detail
