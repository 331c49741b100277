/// A report as CSV (RFC 4180): the tags, then name, verdict and message, then the job's columns. Streams.
///
/// Numbers read back exactly, unknown cells are empty, and lists look like `[2, 3]`.
/// An output that appends gets no second header, and is refused unless its header is the one this report would write.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>
#include <assay/write/escape.hpp>

#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {
namespace detail {

inline void append_csv_value(std::string& out, const value& cell) {
    if (const auto* real = cell.get_if<double>()) return append_real(out, *real);
    if (const auto* integer = cell.get_if<std::int64_t>()) return append_integer(out, *integer);
    if (const auto* text = cell.get_if<std::string>()) return append_csv_cell(out, *text);
    if (cell.known()) append_csv_cell(out, to_string(cell));
}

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
        line_.clear();
        for (const tag& each : header.tags) {
            const bool taken = header.find_column(each.name) || input_column_name(each.name) != each.name;
            detail::append_csv_cell(line_, (taken ? "tag." : "") + each.name);
            line_ += ',';
            detail::append_csv_cell(tag_cells_, each.value);
            tag_cells_ += ',';
        }
        line_ += "name,verdict,message";
        for (const column& each : header.columns) detail::append_csv_cell(line_ += ',', each.name);
        detail::start_csv(out_, line_, line_end);
    }

    void write(const row& next) {
        detail::append_csv_cell(line_ = tag_cells_, next.name);
        (line_ += ',') += to_string(next.verdict);
        detail::append_csv_cell(line_ += ',', next.message);
        for (std::size_t i = 0; i < column_count_; ++i) detail::append_csv_value(line_ += ',', next.cell(i));
        out_.write(line_ += line_end);
        out_.checkpoint();
    }

    void end(const summary&) { out_.close(); }

private:
    static constexpr std::string_view line_end = "\r\n";

    output out_;
    std::size_t column_count_ = 0;
    std::string tag_cells_;
    std::string line_;
};

}  // namespace assay::inline ASSAY_ABI
