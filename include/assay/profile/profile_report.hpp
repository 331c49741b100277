/// The report that a profiler embeds. Each result reaches the files at once, so a run that dies keeps what it finished.
///
///     assay::profile_report report({.kinds = {{"gemm", {{"m"}, {"n"}, {"k"}}}}, .sort = {{"Runtime"}}});
///     report.add_file<assay::csv_writer>("gemm.csv");
///     report.add_writer(assay::pretty_writer(std::cout));
///     report.next_problem();
///     report.add(result);
///     report.close();
///
/// Include the writers that you pick. Standard library only; one thread at a time.
#pragma once

#include <assay/io/output.hpp>
#include <assay/profile/detail/by_kind.hpp>
#include <assay/profile/detail/result_layout.hpp>
#include <assay/write/compose.hpp>
#include <assay/write/detail/text/row_sorter.hpp>

#include <exception>
#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct profile_options {
    std::vector<operation_kind> kinds{};  ///< All that the run may meet: headers are written before the first kernel.
    std::vector<column> extra_columns{};
    std::vector<tag> tags{};
    std::vector<sort_key> sort{};    ///< Keeps every result in memory. Files are replaced by sorted ones on close().
    bool append = false;             ///< For CSV and JUnit files. Sorting leaves their earlier rows where they are.
    bool file_per_kind = false;      ///< out.csv stands for out.gemm.csv, out.conv2d.csv and so on.
    std::size_t rows_per_batch = 1;  ///< More is faster, and a killed process loses the batch in hand.
    std::size_t devices = 1;         ///< Several add the columns Runtime_0, Runtime_1 and so on.
};

class profile_report {
public:
    explicit profile_report(profile_options options)
        : options_(std::move(options)),
          layout_(options_.kinds, options_.extra_columns, options_.devices),
          sorter_(layout_.header(), options_.sort) {}

    profile_report(profile_report&&) = default;
    profile_report& operator=(profile_report&&) = delete;

    /// Closes the report, but has no way to tell of a failure: call close() yourself.
    ~profile_report() {
        try {
            close();
        } catch (const std::exception&) {
            return;
        }
    }

    /// Opens a file that is valid after every result. `Writer` is made from an assay::output and `arguments`.
    template <report_writer Writer, class... Arguments>
    void add_file(const std::filesystem::path& path, const Arguments&... arguments) {
        add_file_of(path, [=](output to) { return any_writer(Writer(std::move(to), arguments...)); });
    }

    /// Adds a writer of any sort. In a sorted report it gets its rows on close().
    void add_writer(any_writer writer) { (options_.sort.empty() ? at_once_ : on_close_).add(begun(std::move(writer))); }

    /// Adds a writer that shows progress: it gets each result at once, even in a sorted report.
    void add_monitor(any_writer writer) { at_once_.add(begun(std::move(writer))); }

    /// The results that follow belong to a new problem. The first is number 1.
    std::size_t next_problem() noexcept { return ++problem_; }

    /// Throws if a file cannot be written, or if the result has a kind, argument or extra that was not declared.
    void add(const profile_result& result) {
        if (closed_) throw error("a result was added to a report that is closed");
        const row& next = layout_.to_row(result, problem_);
        totals_.count(next.verdict);
        if (!options_.sort.empty()) sorter_.add(next);
        at_once_.write(next);
    }

    /// Finishes every output, and throws if any could not be written. Calling it again only returns the counts.
    summary close() {
        if (std::exchange(closed_, true)) return totals_;
        try {
            sorter_.write_to(on_close_);
        } catch (const error&) {
            at_once_.end(totals_);  // The live files stay, so they need the batch in hand.
            throw;
        }
        // In this order, since the sorted files take the place of the live ones.
        fan_out both(std::move(at_once_), std::move(on_close_));
        both.end(totals_);
        return totals_;
    }

private:
    using writer_maker = std::function<any_writer(output)>;

    void require_no_results() const {
        if (closed_ || totals_.total() != 0) throw error("writers must be added before the first result");
    }

    [[nodiscard]] any_writer begun(any_writer writer) const {
        require_no_results();
        report_header header = layout_.header();
        header.tags = options_.tags;
        writer.begin(header);
        return writer;
    }

    [[nodiscard]] any_writer open(const std::filesystem::path& path,
                                  const std::function<any_writer(const std::filesystem::path&)>& open_one) const {
        if (!options_.file_per_kind) return open_one(path);
        return detail::profile::by_kind(
            [path, open_one](const std::string& kind) { return open_one(detail::profile::path_for_kind(path, kind)); });
    }

    void add_file_of(const std::filesystem::path& path, const writer_maker& make) {
        require_no_results();
        const live_file_options live{options_.append, options_.rows_per_batch};
        const auto open_live = [=](const std::filesystem::path& to) { return make(output::live_file(to, live)); };
        if (options_.sort.empty()) return at_once_.add(begun(open(path, open_live)));

        // Begun first, so that it starts from the file as it was before this run.
        any_writer in_order =
            begun(open(path, [=](const auto& to) { return make(output::atomic_file(to, {live.append})); }));
        // A pipe or a device cannot be replaced, so it gets only the sorted rows.
        std::error_code missing;
        if (!std::filesystem::is_other(path, missing)) at_once_.add(begun(open(path, open_live)));
        on_close_.add(std::move(in_order));
    }

    profile_options options_;
    detail::profile::result_layout layout_;
    detail::row_sorter sorter_;
    fan_out at_once_;
    fan_out on_close_;
    summary totals_;
    std::size_t problem_ = 0;
    bool closed_ = false;
};

}  // namespace assay::inline ASSAY_ABI
