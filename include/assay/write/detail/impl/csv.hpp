/// The bodies of write/csv.hpp.
#pragma once

#include <assay/write/csv.hpp>
#include <assay/write/detail/text/csv_line.hpp>
#include <assay/write/detail/text/csv_start.hpp>
#include <assay/write/detail/text/escape.hpp>
#include <assay/write/detail/text/row_text.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {
namespace detail {

class csv_encoder {
public:
    explicit csv_encoder(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        column_count_ = header.columns.size();
        for (const tag& each : header.tags) {
            append_csv_cell(tag_cells_, each.value);
            tag_cells_ += ',';
        }
        std::string headings;
        for (const std::string& each : flat_headings(header)) {
            append_csv_cell(headings, each);
            headings += ',';
        }
        headings.pop_back();
        start_csv(out_, headings, line_end);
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
    csv_line line_;
};

}  // namespace detail

ASSAY_API csv_writer::csv_writer(output destination) : any_writer(detail::csv_encoder(std::move(destination))) {}

}  // namespace assay::inline ASSAY_ABI
