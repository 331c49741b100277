/// The collect job: a row for each log of a tree, with what an extractor finds in it.
///
///     assay::collect_logs(assay::find_logs("runs", assay::glob_naming({"*.log"})),
///                         assay::pattern_extractor({assay::parse_log_field(R"(loss=loss=(\S+))")}),
///                         assay::csv_writer(std::cout));
///
/// Logs are streamed. Rows wait until the last log is read, since any log may add a column. Standard library only.
#pragma once

#include <assay/baseline/discovery.hpp>
#include <assay/baseline/extractor.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct collect_options {
    std::vector<std::string> required{};  ///< Columns without which a log fails.
    std::size_t threads = 0;              ///< 0 is one a core.
    progress_callback progress{};
};

namespace detail::baseline {
ASSAY_API summary collect(const log_listing& listing, extraction of_no_lines,
                          function_ref<extraction(const std::filesystem::path&)> extract, writer_ref writer,
                          const collect_options& options);
}  // namespace detail::baseline

/// A log that lacks something required fails. One that cannot be read is an error row, and so is such a folder.
template <log_extractor Extractor>
summary collect_logs(const log_listing& listing, const Extractor& extractor, writer_ref writer,
                     const collect_options& options = {}) {
    const auto extract = [&](const std::filesystem::path& log) { return extract_log(log, extractor); };
    return detail::baseline::collect(listing, extractor.result(), extract, writer, options);
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/collect.hpp>
#endif
