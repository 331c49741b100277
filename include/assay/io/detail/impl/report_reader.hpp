/// The bodies of io/report_reader.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/json/report_parts.hpp>
#include <assay/io/report_reader.hpp>

#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API report_reader::report_reader(text_reader text) : stream_(std::move(text), "rows") {
    // Our own files give the header first. One whose keys were sorted since must be read to its end.
    stream_.read_to_first();
    if (!detail::stored_report::has_header(stream_.document())) stream_.read_to_end();
    header_ = detail::stored_report::header_from(stream_.document());
    columns_ = detail::stored_report::index_of(header_);
}

ASSAY_API std::optional<row> report_reader::next() {
    const auto element = stream_.next();
    return element ? std::optional(detail::stored_report::row_from(*element, header_, columns_)) : std::nullopt;
}

ASSAY_API summary report_reader::finish() {
    while (stream_.next()) {
    }
    return detail::stored_report::summary_from(stream_.document(), header_, columns_);
}

ASSAY_API summary detail::copy_report(report_reader& reader, writer_ref writer) {
    writer.begin(reader.header());
    while (const auto next = reader.next()) writer.write(*next);
    summary totals = reader.finish();
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
