/// The bodies of write/json.hpp.
#pragma once

#include <assay/write/detail/text/json_text.hpp>
#include <assay/write/json.hpp>

#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

inline void append_json_line(std::string& out, const annotated_line& line) {
    const std::string_view mark = line_mark_names[static_cast<std::size_t>(line.mark)];
    json_object(out).add("label", line.label).add("text", line.text).add("mark", mark).close();
}

inline void append_json_attachment(std::string& out, const attachment& attached) {
    json_object object(out);
    object.add("title", attached.title);
    if (const auto* line = std::get_if<series>(&attached.content)) {
        object.add("kind", "series").add("unit", line->unit).add("marks", line->marks).add("values", line->values);
    } else if (const auto* map = std::get_if<grid>(&attached.content)) {
        object.add("kind", "grid").add("row_label", map->row_label).add("column_label", map->column_label);
        object.add("rows_per_cell", map->rows_per_cell).add("columns_per_cell", map->columns_per_cell);
        object.add("columns", map->columns).add("values", map->values);
    } else if (const auto* bars = std::get_if<histogram>(&attached.content)) {
        object.add("kind", "histogram").add("labels", bars->labels).add("counts", bars->counts);
    } else if (const auto* text = std::get_if<annotated_text>(&attached.content)) {
        object.add("kind", "text").add("listing", text->listing);
        append_json_array(object.key("lines"), text->lines, append_json_line);
    }
    object.close();
}

inline void add_attachments(json_object& object, const std::vector<attachment>& attachments) {
    if (!attachments.empty()) append_json_array(object.key("attachments"), attachments, append_json_attachment);
}

inline void append_json_column(std::string& out, const column& described) {
    json_object object(out);
    object.add("name", described.name).add("type", column_type_names[static_cast<std::size_t>(described.type)]);
    object.add("unit", described.unit).add("role", column_role_names[static_cast<std::size_t>(described.role)]);
    if (described.hint != column_hint::none)
        object.add("hint", column_hint_names[static_cast<std::size_t>(described.hint)]);
    object.close();
}

inline void append_json_row(std::string& out, const row& next, const std::vector<column>& columns) {
    json_object object(out);
    object.add("name", next.name).add("verdict", to_string(next.verdict)).add("message", next.message);
    for (std::size_t i = 0; i < columns.size(); ++i) object.add(columns[i].name, next.cell(i));
    add_attachments(object, next.attachments);
    object.close();
}

inline void append_json_summary(std::string& out, const summary& totals, const std::vector<column>& columns) {
    json_object object(out);
    object.add("passed", totals.passed).add("failed", totals.failed).add("skipped", totals.skipped);
    object.add("errors", totals.errors).add(totals.fields);
    if (!totals.notes.empty()) object.add("notes", totals.notes);
    if (!totals.warnings.empty()) object.add("warnings", totals.warnings);
    if (totals.highlight) {
        json_object inner(object.key("highlight"));
        append_json_row(inner.add("title", totals.highlight->title).key("row"), totals.highlight->row, columns);
        inner.close();
    }
    add_attachments(object, totals.attachments);
    object.close();
}

class json_encoder {
public:
    explicit json_encoder(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        columns_ = header.columns;
        json_object document(text_);
        document.add("schema", std::int64_t{report_schema}).add("job", header.job);
        if (!header.subject.empty()) document.add("subject", header.subject);
        json_object tags(document.key("tags"));
        for (const tag& each : header.tags) tags.add(each.name, each.value);
        tags.close();
        json_object(document.key("settings")).add(header.settings).close();
        if (const auto& part = header.shard) {
            json_object(document.key("shard")).add("index", part->index).add("count", part->count).close();
        }
        if (const axis& along = header.axis; along != axis{}) {
            json_object(document.key("axis")).add("name", along.name).add("labels", along.labels).close();
        }
        append_json_array(text_ += ",\n \"columns\": ", columns_, append_json_column);
        send(text_ += ",\n \"rows\": [");
    }

    void write(const row& next) {
        append_json_row(text_ = so_far_.total() == 0 ? "\n  " : ",\n  ", next, columns_);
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
        append_json_summary(text, totals, columns_);
        return text + "}\n";
    }

    output out_;
    std::vector<column> columns_;
    summary so_far_;
    std::string text_;
};

}  // namespace detail

ASSAY_API json_writer::json_writer(output destination) : any_writer(detail::json_encoder(std::move(destination))) {}

}  // namespace assay::inline ASSAY_ABI
