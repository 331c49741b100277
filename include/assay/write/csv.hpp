/// A report as CSV (RFC 4180): the tags, then name, verdict and message, then the job's columns. Streams.
///
/// Numbers read back exactly, unknown cells are empty, and lists look like `[2, 3]`.
/// An output that appends gets no second header, and is refused unless its header is the one this report would write.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>
#include <assay/write/csv_line.hpp>
#include <assay/write/escape.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {
namespace detail {

/// Writes the header line, unless `out` continues a file that has it already.
inline void start_csv(output& out, const std::string& headings, std::string_view line_end) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    const std::string start = out.read_earlier(0, headings.size() + 200);
    const std::string_view earlier = std::string_view(start).substr(start.starts_with(byte_order_mark) ? 3 : 0);
    std::size_t same = 0;
    while (same < earlier.size() && same < headings.size() && earlier[same] == headings[same]) ++same;
    if (earlier.empty()) {
        out.write(headings);
    } else if (same < headings.size() || (same < earlier.size() && earlier[same] != '\r' && earlier[same] != '\n')) {
        const std::size_t from = same == 0 ? 0 : earlier.rfind(',', same - 1) + 1;
        throw error({out.name(), 1}, "cannot append rows with other columns: the file has " +
                                         in_quotes(earlier.substr(from, earlier.find_first_of("\r\n", from) - from)) +
                                         " where the report has " + in_quotes(headings.substr(from)));
    }
    // A last line that was torn must not swallow the first new row.
    if (earlier.empty() || out.read_earlier(out.earlier_size() - 1, 1) != "\n") out.write(line_end);
    out.checkpoint();
}

}  // namespace detail

class csv_writer {
public:
    explicit csv_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        column_count_ = header.columns.size();
        std::string headings;
        for (const tag& each : header.tags) {
            const bool taken = header.find_column(each.name) || input_column_name(each.name) != each.name;
            detail::append_csv_cell(headings, (taken ? "tag." : "") + each.name);
            headings += ',';
            detail::append_csv_cell(tag_cells_, each.value);
            tag_cells_ += ',';
        }
        headings += "name,verdict,message";
        for (const column& each : header.columns) detail::append_csv_cell(headings += ',', each.name);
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
