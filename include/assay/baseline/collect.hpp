/// The collect job: a row for each log of a tree, with what an extractor finds in it.
///
///     assay::collect_logs(assay::find_logs("runs", assay::glob_naming({"*.log"})),
///                         assay::pattern_extractor({{.name = "loss", .pattern = R"(loss=(\S+))"}}),
///                         assay::csv_writer(std::cout));
///
/// Logs are streamed. Rows wait until the last log is read, since any log may add a column. Standard library only.
#pragma once

#include <assay/baseline/detail/collected_log.hpp>
#include <assay/baseline/discovery.hpp>
#include <assay/baseline/extractor.hpp>
#include <assay/core/detail/parallel.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct collect_options {
    std::vector<std::string> required{};  ///< Columns without which a log fails.
    std::size_t threads = 0;              ///< 0 is one a core.
    progress_callback progress{};
};

/// A log that lacks something required fails. One that cannot be read is an error row, and so is such a folder.
template <log_extractor Extractor>
summary collect_logs(const log_listing& listing, const Extractor& extractor, writer_ref writer,
                     const collect_options& options = {}) {
    using namespace detail::baseline;
    if (listing.logs.empty() && listing.unreadable.empty()) {
        throw error({detail::path_text(listing.root)}, "no file in it is named like a log");
    }
    collected_table table = empty_table(listing, extractor.result());
    detail::parallel_in_order(
        listing.logs.size(), options.threads,
        [&](std::size_t i) { return collect_one(listing, listing.logs[i], extractor, options.required); },
        [&](std::size_t i, collected_log log) {
            table.add(std::move(log.described), std::move(log.values));
            if (options.progress) options.progress(i + 1, listing.logs.size());
        });
    for (const unreadable_folder& folder : listing.unreadable) {
        table.add({folder.path, verdict::error, folder.problem}, identify({folder.path, folder.path}, {}).values);
    }
    summary totals;
    std::move(table).write({.job = "collect", .settings = {{"tree", detail::path_text(listing.root)}}}, totals, writer);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
