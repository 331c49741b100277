/// Writers for the layouts of CUTLASS's profiler: its CSV, its console blocks, its closing text, and its JUnit suite.
///
///     report.add_file<assay::cutlass_csv_writer>("out.csv");
///     report.add_monitor(assay::cutlass_block_writer(std::cout));
///
/// They take any report that has the columns of profiler results. Scripts read the last CSV column as GFLOPs, so
/// verifiers, samples and extra columns are left out of it.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/write/compose.hpp>
#include <assay/write/junit.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail::profile {
class cutlass_text;
class cutlass_text_by_kind;
}  // namespace detail::profile

class cutlass_csv_writer {
public:
    explicit cutlass_csv_writer(output destination) : out_(std::move(destination)) {}

    ASSAY_API void begin(const report_header& header);
    ASSAY_API void write(const row& next);
    void end(const summary&) { out_.close(); }

private:
    output out_;
    std::shared_ptr<detail::profile::cutlass_text> text_;
};

/// Valid JUnit, under the suite name that CUTLASS's has.
class cutlass_junit_writer {
public:
    explicit cutlass_junit_writer(output destination) : junit_(std::move(destination)) {}

    void begin(report_header header) {
        header.job = "cutlass_profiler";
        junit_.begin(header);
    }

    void write(const row& next) { junit_.write(next); }
    void end(const summary& totals) { junit_.end(totals); }

private:
    junit_writer junit_;
};

struct cutlass_block_options {
    bool color = false;
};

/// Shows each result as it arrives.
class cutlass_block_writer {
public:
    explicit cutlass_block_writer(output destination, cutlass_block_options options = {})
        : out_(std::move(destination)), options_(options) {}

    ASSAY_API void begin(const report_header& header);
    ASSAY_API void write(const row& next);
    void end(const summary&) { out_.close(); }

private:
    output out_;
    cutlass_block_options options_;
    std::shared_ptr<detail::profile::cutlass_text_by_kind> texts_;
};

/// The paths that a user gave. The files' own names also hold the kind: see csv_path() and junit_path().
struct cutlass_files {
    std::filesystem::path output{};
    std::filesystem::path junit_output{};

    /// out and out.csv give out.gemm.csv.
    [[nodiscard]] ASSAY_API std::filesystem::path csv_path(std::string_view kind = {}) const;

    /// out, out.xml and out.junit.xml give out.gemm.junit.xml.
    [[nodiscard]] ASSAY_API std::filesystem::path junit_path(std::string_view kind = {}) const;

    using opener = std::function<assay::output(const std::filesystem::path&)>;

    /// Takes a path that ends in .csv or .xml as `output` or `junit_output`, and returns a writer that opens a file
    /// for each kind. Nothing for any other ending.
    ASSAY_API std::optional<any_writer> add(const std::filesystem::path& path, const opener& open);
};

/// For each kind: where its results went or, without a CSV file, the table under "CSV Results:".
class cutlass_closing_writer {
public:
    explicit cutlass_closing_writer(output destination, cutlass_files files = {})
        : out_(std::move(destination)), files_(std::move(files)) {}

    ASSAY_API void begin(const report_header& header);
    ASSAY_API void write(const row& next);
    ASSAY_API void end(const summary&);

private:
    output out_;
    cutlass_files files_;
    std::shared_ptr<detail::profile::cutlass_text_by_kind> texts_;
    std::map<const detail::profile::cutlass_text*, std::string> tables_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/profile/detail/impl/cutlass_writers.hpp>
#endif
