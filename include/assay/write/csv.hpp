/// A report as CSV (RFC 4180): the tags, then name, verdict and message, then the job's columns. Streams.
///
/// Numbers read back exactly, unknown cells are empty, and lists look like `[2, 3]`.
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
        finish_line();
    }

    void write(const row& next) {
        detail::append_csv_cell(line_ = tag_cells_, next.name);
        (line_ += ',') += to_string(next.verdict);
        detail::append_csv_cell(line_ += ',', next.message);
        for (std::size_t i = 0; i < column_count_; ++i) detail::append_csv_value(line_ += ',', next.cell(i));
        finish_line();
    }

    void end(const summary&) { out_.close(); }

private:
    void finish_line() {
        out_.write(line_ += "\r\n");
        out_.checkpoint();
    }

    output out_;
    std::size_t column_count_ = 0;
    std::string tag_cells_;
    std::string line_;
};

}  // namespace assay::inline ASSAY_ABI
