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

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/profile/result.hpp>
#include <assay/write/compose.hpp>
#include <assay/write/sort_key.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail::profile {
struct live_report;
}  // namespace detail::profile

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
    ASSAY_API explicit profile_report(profile_options options);
    ASSAY_API profile_report(profile_report&& other) noexcept;
    profile_report& operator=(profile_report&&) = delete;

    /// Closes the report, but has no way to tell of a failure: call close() yourself.
    ASSAY_API ~profile_report();

    /// Opens a file that is valid after every result. `Writer` is made from an assay::output and `arguments`.
    template <report_writer Writer, class... Arguments>
    void add_file(const std::filesystem::path& path, const Arguments&... arguments) {
        add_file_of(path, [=](output to) { return any_writer(Writer(std::move(to), arguments...)); });
    }

    /// Adds a writer of any sort. In a sorted report it gets its rows on close().
    ASSAY_API void add_writer(any_writer writer);

    /// Adds a writer that shows progress: it gets each result at once, even in a sorted report.
    ASSAY_API void add_monitor(any_writer writer);

    /// The results that follow belong to a new problem. The first is number 1.
    std::size_t next_problem() noexcept { return ++problem_; }

    /// Throws if a file cannot be written, or if the result has a kind, argument or extra that was not declared.
    ASSAY_API void add(const profile_result& result);

    /// Finishes every output, and throws if any could not be written. Calling it again only returns the counts.
    ASSAY_API summary close();

private:
    ASSAY_API void add_file_of(const std::filesystem::path& path, const std::function<any_writer(output)>& make);

    std::unique_ptr<detail::profile::live_report> state_;  // Null once it has been moved from.
    std::size_t problem_ = 0;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/profile/detail/impl/profile_report.hpp>
#endif
