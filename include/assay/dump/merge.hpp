/// Joins the JSON reports of a comparison's shards into the report that one run would have written, a row at a time.
/// Needs range-v3. Opt-in: link assay::json.
///
///     assay::merge_reports({"shard-0.json", "shard-1.json"}, assay::pretty_writer(std::cout));
#pragma once

#include <assay/core/progress.hpp>
#include <assay/dump/detail/report/findings.hpp>
#include <assay/dump/detail/report/shard_set.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct merge_options {
    progress_callback progress{};
};

namespace detail {

class shard_merger {
public:
    shard_merger(const report_header& header, writer_ref writer)
        : writer_(writer), findings_(header), pictures_(header) {}

    void append(report_reader& reader, const std::string& file) {
        summary seen;
        summary closing;
        while (std::optional<row> next = reader.next()) {
            seen.count(next->verdict);
            if (findings_.is_closing(*next)) {
                closing.count(next->verdict);
                continue;
            }
            findings_.absorb(*next);
            pictures_.trim(*next);
            writer_.write(*next);
        }
        summary totals = reader.finish();
        check_rows(seen, totals, file);
        totals.failed -= closing.failed;
        totals.errors -= closing.errors;
        findings_.absorb(totals, file);
    }

    [[nodiscard]] summary conclude() const {
        summary totals = findings_.conclude(writer_);
        if (has_other_rows_ && !only_failed_file_.empty())
            totals.warnings.push_back("passed rows are missing: " + only_failed_file_ + " holds only its failures");
        return totals;
    }

private:
    /// A shard holds all its rows, or just its failures.
    void check_rows(const summary& seen, const summary& totals, const std::string& file) {
        const bool only_failed = seen.passed + seen.skipped == 0;
        if (seen.failed != totals.failed || seen.errors != totals.errors ||
            (!only_failed && seen.total() != totals.total())) {
            throw error({file},
                        "the rows (" + to_string(seen) + ") do not match the summary (" + to_string(totals) + ")");
        }
        has_other_rows_ |= !only_failed;
        if (seen.total() != totals.total()) only_failed_file_ = file;
    }

    writer_ref writer_;
    dump_findings findings_;
    picture_allowance pictures_;
    bool has_other_rows_ = false;
    std::string only_failed_file_;
};

}  // namespace detail

/// The reports may come in any order. Throws, before it writes anything, on a missing or repeated shard or on
/// differing settings. A single report that is no shard, of any job, is passed on as it is.
inline summary merge_reports(const std::vector<std::filesystem::path>& reports, writer_ref writer,
                             const merge_options& options = {}) {
    detail::shard_set shards(reports);
    if (!shards.is_sharded()) return detail::copy_report(*shards.open(0), writer);
    writer.begin(shards.header());
    detail::shard_merger merger(shards.header(), writer);
    for (std::size_t index = 0; index < reports.size(); ++index) {
        merger.append(*shards.open(index), shards.file_name(index));
        if (options.progress) options.progress(index + 1, reports.size());
    }
    summary totals = merger.conclude();
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
