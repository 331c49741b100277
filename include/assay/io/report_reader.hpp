/// Reads back a report that json_writer wrote, in this release or an earlier one. Opt-in: link assay::json.
///
///     assay::read_report("run.json", assay::csv_writer(std::cout));
///
/// What a later release adds under the same schema is passed over.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/detail/json/json_reader.hpp>
#include <assay/io/detail/json/report_parts.hpp>

#include <filesystem>
#include <optional>
#include <utility>

namespace assay::inline ASSAY_ABI {

/// Reads a report a row at a time, in memory that does not grow with the rows.
class report_reader {
public:
    explicit report_reader(const std::filesystem::path& path) : report_reader(text_reader(path)) {}

    explicit report_reader(text_reader text) : stream_(std::move(text), "rows") {
        // Our own files give the header first. One whose keys were sorted since must be read to its end.
        stream_.read_to_first();
        if (!detail::stored_report::has_header(stream_.document())) stream_.read_to_end();
        header_ = detail::stored_report::header_from(stream_.document());
        columns_ = detail::stored_report::index_of(header_);
    }

    [[nodiscard]] const report_header& header() const noexcept { return header_; }

    std::optional<row> next() {
        const auto element = stream_.next();
        return element ? std::optional(detail::stored_report::row_from(*element, header_, columns_)) : std::nullopt;
    }

    /// Passes over any rows that are left. Only now is the file known to be whole.
    summary finish() {
        while (stream_.next()) {
        }
        return detail::stored_report::summary_from(stream_.document(), header_, columns_);
    }

private:
    detail::json_stream stream_;
    report_header header_;
    detail::stored_report::column_index columns_;
};

namespace detail {

inline summary copy_report(report_reader& reader, writer_ref writer) {
    writer.begin(reader.header());
    while (const auto next = reader.next()) writer.write(*next);
    summary totals = reader.finish();
    writer.end(totals);
    return totals;
}

}  // namespace detail

inline summary read_report(const std::filesystem::path& path, writer_ref writer) {
    report_reader reader(path);
    return detail::copy_report(reader, writer);
}

}  // namespace assay::inline ASSAY_ABI
