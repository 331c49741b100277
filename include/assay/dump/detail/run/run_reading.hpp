/// What comparing runs and fingerprinting one share in reading them.
#pragma once

#include <assay/core/detail/thread_pool.hpp>
#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/lineup/lineup_note.hpp>
#include <assay/dump/detail/run/policy_access.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/io/detail/files/descriptors.hpp>
#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/detail/stages.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// As many as the limit on open files allows. Judging may open three pairs more, and a quarter is left for archives
/// that stay open.
inline std::size_t affordable_threads(std::size_t wanted, std::size_t files_per_thread) {
    const std::size_t asked = smaller<std::size_t>(thread_count(wanted), 1024);
    const std::size_t pairs = free_descriptors(2 * (asked + 3) * files_per_thread) * 3 / 4 / files_per_thread;
    return smaller(asked, larger<std::size_t>(pairs, 4) - 3);
}

/// The `parts` of one rank and step as one listing.
inline dump_listing list_run(const dump_run& side, const std::vector<dump_part>& parts) {
    dump_listing all;
    std::size_t ordered_apart = 0;
    for (const dump_part& part : parts) {
        try {
            dump_listing more = while_reading(path_text(side.path), part.list);
            ordered_apart += !more.entries.empty() && !more.entries.front().optional ? 1U : 0U;
            append(all, std::move(more));
        } catch (const error& problem) {
            all.problems.push_back({problem});
        }
    }
    all.order_is_guess = all.order_is_guess || ordered_apart > 1;
    return all;
}

/// Whether the run is one bare tensor, which has no name of its own.
inline bool is_lone_tensor(const dump_run& side, const dump_listing& listing) {
    const std::vector<dump_entry>& entries = listing.entries;
    return entries.size() == 1 &&
           (entries[0].name.empty() || (!entries[0].read && entries[0].file == path_text(side.path)));
}

/// "statistic.csv:12"
inline std::string problem_row_name(const location& where) {
    const std::string_view name = dump_file_name(where.file);
    return concat({name.empty() ? "(dump)" : name, where.line == 0 ? "" : ":" + std::to_string(where.line)});
}

inline void require_fit_for_fingerprints(const dump_options& options) {
    if (!policy_access::rule(options.rule).is_auto() || !options.metrics.empty())
        throw error(std::string(fingerprints_lack_elements));
    if (!lines_up(options) && !options.before) return;
    const char* flag = options.before  ? "--before"
                       : options.join  ? "--join"
                       : options.align ? "--align"
                                       : "--pair value";
    throw error(concat({flag, " needs the elements of each tensor, which a fingerprint does not hold"}));
}

}  // namespace assay::inline ASSAY_ABI::detail
