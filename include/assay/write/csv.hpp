/// A report as CSV (RFC 4180): the tags, then name, verdict and message, then the job's columns. Streams.
///
///     assay::csv_writer writer(assay::output::atomic_file("report.csv"));
///
/// Numbers read back exactly, unknown cells are empty, and lists look like `[2, 3]`.
/// An output that appends gets no second header, and is refused unless its header is the one this report would write.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>
#include <assay/write/detail/text/csv_line.hpp>
#include <assay/write/detail/text/csv_start.hpp>
#include <assay/write/detail/text/escape.hpp>
#include <assay/write/detail/text/flat_headings.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

class csv_writer {
public:
    explicit csv_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        column_count_ = header.columns.size();
        for (const tag& each : header.tags) {
            detail::append_csv_cell(tag_cells_, each.value);
            tag_cells_ += ',';
        }
        std::string headings;
        for (const std::string& each : detail::flat_headings(header)) {
            detail::append_csv_cell(headings, each);
            headings += ',';
        }
        headings.pop_back();
        detail::start_csv(out_, headings, line_end);
    }

    void write(const row& next) {
        line_.start(tag_cells_);
        line_.add_text(next.name);
        line_.add_text(to_string(next.verdict));
        line_.add_text(next.message);
        const std::size_t given = (std::min)(column_count_, next.cells.size());
        for (std::size_t i = 0; i < given; ++i) line_.add(next.cells[i]);
        for (std::size_t i = given; i < column_count_; ++i) line_.add_text({});
        out_.write(line_.finish(line_end));
        out_.checkpoint();
    }

    void end(const summary&) { out_.close(); }

private:
    static constexpr std::string_view line_end = "\r\n";

    output out_;
    std::size_t column_count_ = 0;
    std::string tag_cells_;
    detail::csv_line line_;
};

}  // namespace assay::inline ASSAY_ABI
