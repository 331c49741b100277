/// A trace report as an LCOV tracefile, which genhtml and editors' coverage views show on the source.
///
///     assay::measure_trace(dump, scopes, assay::lcov_writer(assay::output::atomic_file("trace.info")));
///
/// A statement's first line has the count 1 or 0. Ignored statements are left out, so the coverage is the accuracy.
#pragma once

#include <assay/core/detail/utf8.hpp>
#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>

#include <filesystem>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

class lcov_writer {
public:
    explicit lcov_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) { header_ = header; }

    void write(const row& next) {
        const std::string state = cell(next, "state");
        if (state != "traced" && state != "untraced") return;
        if (std::string file = cell(next, "file"); file != file_) start_record(std::move(file));
        out_.write("DA:" + detail::printable(cell(next, "line")) + (state == "traced" ? ",1\n" : ",0\n"));
        ++lines_;
        if (state == "traced") ++hits_;
    }

    void end(const summary&) {
        end_record();
        out_.close();
    }

private:
    [[nodiscard]] std::string cell(const row& next, std::string_view name) const {
        return to_string(next.cell(header_.find_column(name).value_or(next.cells.size())));
    }

    void start_record(std::string file) {
        end_record();
        file_ = std::move(file);
        // Readers differ in what they take a relative path to start from.
        std::error_code elsewhere;
        const std::filesystem::path local = std::filesystem::canonical(detail::path_from_text(file_), elsewhere);
        out_.write("TN:\nSF:" + detail::printable(elsewhere ? file_ : detail::path_text(local)) + "\n");
    }

    void end_record() {
        if (lines_ != 0)
            out_.write("LF:" + std::to_string(lines_) + "\nLH:" + std::to_string(hits_) + "\nend_of_record\n");
        lines_ = hits_ = 0;
    }

    output out_;
    report_header header_;
    std::string file_;
    std::size_t lines_ = 0;
    std::size_t hits_ = 0;
};

}  // namespace assay::inline ASSAY_ABI
