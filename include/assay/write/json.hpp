/// A report as JSON, one row a line. It holds all that is needed to write any other format later. Streams.
///
///     assay::json_writer writer(assay::output::atomic_file("report.json"));
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>
#include <assay/write/detail/text/json_parts.hpp>

#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class json_writer {
public:
    explicit json_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        columns_ = header.columns;
        detail::json_object document(text_);
        document.add("schema", std::int64_t{detail::report_schema}).add("job", header.job);
        detail::json_object tags(document.key("tags"));
        for (const tag& each : header.tags) tags.add(each.name, each.value);
        tags.close();
        detail::json_object(document.key("settings")).add(header.settings).close();
        if (const auto& part = header.shard) {
            detail::json_object(document.key("shard")).add("index", part->index).add("count", part->count).close();
        }
        if (const axis& along = header.axis; along != axis{}) {
            detail::json_object(document.key("axis")).add("name", along.name).add("labels", along.labels).close();
        }
        detail::append_json_array(text_ += ",\n \"columns\": ", columns_, detail::append_json_column);
        send(text_ += ",\n \"rows\": [");
    }

    void write(const row& next) {
        detail::append_json_row(text_ = so_far_.total() == 0 ? "\n  " : ",\n  ", next, columns_);
        so_far_.count(next.verdict);
        send(text_);
    }

    void end(const summary& totals) {
        out_.write(ending(totals));
        out_.close();
    }

private:
    void send(std::string_view text) {
        out_.write(text);
        if (out_.is_live()) out_.checkpoint(ending(so_far_));
    }

    [[nodiscard]] std::string ending(const summary& totals) const {
        std::string text = "\n ],\n \"summary\": ";
        detail::append_json_summary(text, totals, columns_);
        return text + "}\n";
    }

    output out_;
    std::vector<column> columns_;
    summary so_far_;
    std::string text_;
};

}  // namespace assay::inline ASSAY_ABI
