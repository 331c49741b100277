/// Writers for the layouts of CUTLASS's profiler: its CSV, its console blocks, its closing text, and its JUnit suite.
///
///     report.add_file<assay::cutlass_csv_writer>("out.csv");
///     report.add_monitor(assay::cutlass_block_writer(std::cout));
///
/// They take any report that has the columns of profiler results. Scripts read the last CSV column as GFLOPs, so
/// verifiers, samples and extra columns are left out of it.
#pragma once

#include <assay/profile/detail/by_kind.hpp>
#include <assay/profile/detail/cutlass_text.hpp>
#include <assay/write/detail/text/csv_start.hpp>
#include <assay/write/junit.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

class cutlass_csv_writer {
public:
    explicit cutlass_csv_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        text_.emplace(std::make_shared<const report_header>(header));
        detail::start_csv(out_, text_->csv_header(), "\n");
    }

    void write(const row& next) {
        if (!text_->is_result(next)) return;
        out_.write(text_->csv_row(next, line_));
        out_.checkpoint();
    }

    void end(const summary&) { out_.close(); }

private:
    output out_;
    std::optional<detail::profile::cutlass_text> text_;
    detail::csv_line line_;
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

    void begin(const report_header& header) { texts_.emplace(header); }

    void write(const row& next) {
        const detail::profile::cutlass_text& text = texts_->for_row(next);
        if (!text.is_result(next)) return;
        out_.write("\n\n\n" + text.block(next, options_.color));
        out_.flush();
    }

    void end(const summary&) { out_.close(); }

private:
    output out_;
    cutlass_block_options options_;
    std::optional<detail::profile::cutlass_text_by_kind> texts_;
};

/// The paths that a user gave. The files' own names also hold the kind: see csv_path() and junit_path().
struct cutlass_files {
    std::filesystem::path output{};
    std::filesystem::path junit_output{};

    /// out and out.csv give out.gemm.csv.
    [[nodiscard]] std::filesystem::path csv_path(std::string_view kind = {}) const {
        return detail::profile::path_for_kind(without(output, ".csv") += ".csv", kind);
    }

    /// out, out.xml and out.junit.xml give out.gemm.junit.xml.
    [[nodiscard]] std::filesystem::path junit_path(std::string_view kind = {}) const {
        return detail::profile::path_for_kind(without(without(junit_output, ".xml"), ".junit") += ".junit.xml", kind);
    }

private:
    static std::filesystem::path without(std::filesystem::path path, std::string_view ending) {
        if (detail::equal_ignoring_case(detail::path_text(path.extension()), ending)) path.replace_extension();
        return path;
    }
};

/// For each kind: where its results went or, without a CSV file, the table under "CSV Results:".
class cutlass_closing_writer {
public:
    explicit cutlass_closing_writer(output destination, cutlass_files files = {})
        : out_(std::move(destination)), files_(std::move(files)) {}

    void begin(const report_header& header) { texts_.emplace(header); }

    void write(const row& next) {
        const detail::profile::cutlass_text& text = texts_->for_row(next);
        if (text.is_result(next) && files_.output.empty()) tables_[&text] += text.csv_row(next, line_);
    }

    void end(const summary&) {
        for (const auto& [kind, text] : texts_->all()) {
            if (const auto table = tables_.find(&text); table != tables_.end()) {
                out_.write(std::string("\n\n").append(detail::profile::cutlass_rule) + "\n\nCSV Results:\n\n");
                out_.write(text.csv_header() + "\n" + table->second);
            }
            if (!files_.output.empty()) announce("results", files_.csv_path(kind));
            if (!files_.junit_output.empty()) announce("jUnit results", files_.junit_path(kind));
        }
        out_.close();
    }

private:
    void announce(const std::string& what, const std::filesystem::path& path) {
        out_.write("\nWrote " + what + " to '" + detail::printable(detail::path_text(path)) + "'\n");
    }

    output out_;
    cutlass_files files_;
    std::optional<detail::profile::cutlass_text_by_kind> texts_;
    std::map<const detail::profile::cutlass_text*, std::string> tables_;
    detail::csv_line line_;
};

}  // namespace assay::inline ASSAY_ABI
