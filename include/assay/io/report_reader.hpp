/// Reads back a report that json_writer wrote. Opt-in: link assay::json.
///
///     assay::read_report("run.json", assay::csv_writer(std::cout));
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/json_reader.hpp>

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

template <class Enum, std::size_t Count>
Enum enum_from_json(const json_value& json, const std::array<std::string_view, Count>& names) {
    for (std::size_t i = 0; i < Count; ++i) {
        if (json.as_string() == names[i]) return static_cast<Enum>(i);
    }
    json.reject("one of " + join(names, ", "));
}

/// Converts each element of an array; an absent array is an empty one.
template <class Convert>
auto list_from_json(const json_value* array, Convert convert) {
    std::vector<decltype(convert(*array))> list;
    if (array == nullptr) return list;
    for (const json_value& element : array->as_array()) list.push_back(convert(element));
    return list;
}

inline std::vector<std::int64_t> integers_from_json(const json_value* array) {
    return list_from_json(array, [](const json_value& element) { return element.as_integer(); });
}

inline std::vector<double> reals_from_json(const json_value* array) {
    return list_from_json(array, [](const json_value& element) { return element.as_real(); });
}

inline std::vector<std::string> texts_from_json(const json_value* array) {
    return list_from_json(array, [](const json_value& element) { return element.as_string(); });
}

inline std::string text_from_json(const json_value* text) { return text != nullptr ? text->as_string() : ""; }

inline bool is_json_integer(const json_value& json) {
    return json.is(json_kind::number) && json.text != "-0" && parse_integer(json.text).has_value();
}

inline value array_from_json(const json_value& json, column_type type) {
    const auto all = [&](auto test) { return std::all_of(json.children.begin(), json.children.end(), test); };
    if (type == column_type::reals) return reals_from_json(&json);
    if (type != column_type::texts && all(is_json_integer)) return integers_from_json(&json);
    if (all([](const json_value& element) { return element.is(json_kind::string); })) return texts_from_json(&json);
    return reals_from_json(&json);
}

/// The column's type settles what JSON leaves open: whether 1 is a real, and whether "nan" is text.
inline value value_from_json(const json_value& json, column_type type) {
    switch (json.kind) {
        case json_kind::null: return {};
        case json_kind::boolean: return json.as_boolean();
        case json_kind::array: return array_from_json(json, type);
        case json_kind::number:
            return type != column_type::real && is_json_integer(json) ? value(json.as_integer())
                                                                      : value(json.as_real());
        case json_kind::string:
            return type == column_type::real && parse_real(json.text) ? value(json.as_real()) : value(json.text);
        case json_kind::object: break;
    }
    json.reject("a number, text or a list");
}

inline annotated_line line_from_json(const json_value& json) {
    return {json.at("label").as_string(), json.at("text").as_string(),
            enum_from_json<line_mark>(json.at("mark"), line_mark_names)};
}

inline attachment attachment_from_json(const json_value& json) {
    const std::string title = text_from_json(json.find("title"));
    const json_value& kind = json.at("kind");
    if (kind.as_string() == "series") {
        return {title, series{reals_from_json(json.find("values")), integers_from_json(json.find("marks")),
                              text_from_json(json.find("unit"))}};
    }
    if (kind.text == "grid") {
        return {title, grid{json.at("columns").as_integer<std::size_t>(), reals_from_json(json.find("values")),
                            text_from_json(json.find("row_label")), text_from_json(json.find("column_label")),
                            json.at("rows_per_cell").as_integer<std::size_t>(),
                            json.at("columns_per_cell").as_integer<std::size_t>()}};
    }
    if (kind.text == "histogram") {
        return {title, histogram{texts_from_json(json.find("labels")), integers_from_json(json.find("counts"))}};
    }
    if (kind.text != "text") kind.reject("series, grid, histogram or text");
    return {title, annotated_text{list_from_json(json.find("lines"), line_from_json), json.at("listing").as_boolean()}};
}

inline column column_from_json(const json_value& json) {
    const json_value* role = json.find("role");
    return {json.at("name").as_string(), enum_from_json<column_type>(json.at("type"), column_type_names),
            text_from_json(json.find("unit")),
            role != nullptr ? enum_from_json<column_role>(*role, column_role_names) : column_role::detail};
}

inline report_header header_from_json(const json_value& json) {
    if (json.find("schema") == nullptr) throw error(json.where(), "not a report of assay: it has no \"schema\"");
    if (json.at("schema").as_integer() > report_schema) {
        throw error(json.where(), "schema " + json.at("schema").text + " needs a newer assay than " ASSAY_VERSION);
    }
    report_header header{json.at("job").as_string(), list_from_json(&json.at("columns"), column_from_json)};
    for (const json_value& member : json.at("tags").as_object())
        header.tags.push_back({member.key, member.as_string()});
    for (const json_value& member : json.at("settings").as_object()) {
        header.settings.push_back({member.key, value_from_json(member, column_type::text)});
    }
    if (const json_value* part = json.find("shard")) {
        header.shard = {part->at("index").as_integer<std::size_t>(), part->at("count").as_integer<std::size_t>()};
    }
    if (const json_value* along = json.find("axis")) {
        header.axis = {text_from_json(along->find("name")), texts_from_json(along->find("labels"))};
    }
    return header;
}

inline row row_from_json(const json_value& json, const report_header& header) {
    row read{json.at("name").as_string(), enum_from_json<verdict>(json.at("verdict"), verdict_names),
             text_from_json(json.find("message")), std::vector<value>(header.columns.size()),
             list_from_json(json.find("attachments"), attachment_from_json)};
    std::size_t next = 0;  // Members come in the columns' order unless another program has sorted them.
    for (const json_value& member : json.children) {
        const bool in_order = next < header.columns.size() && header.columns[next].name == member.key;
        if (const auto index = in_order ? next : header.find_column(member.key)) {
            read.cells[*index] = value_from_json(member, header.columns[*index].type);
            next = *index + 1;
        }
    }
    return read;
}

inline summary summary_from_json(const json_value& json, const report_header& header) {
    const auto count = [&](std::string_view name) { return json.at(name).as_integer<std::size_t>(); };
    summary read{count("passed"), count("failed"), count("skipped"), count("errors")};
    for (const json_value& member : json.children) {
        const std::string& key = member.key;
        if (key == "notes") {
            read.notes = texts_from_json(&member);
        } else if (key == "warnings") {
            read.warnings = texts_from_json(&member);
        } else if (key == "highlight") {
            read.highlight = {member.at("title").as_string(), row_from_json(member.at("row"), header)};
        } else if (key == "attachments") {
            read.attachments = list_from_json(&member, attachment_from_json);
        } else if (key != "passed" && key != "failed" && key != "skipped" && key != "errors") {
            read.fields.push_back({key, value_from_json(member, column_type::text)});
        }
    }
    return read;
}

}  // namespace detail

/// Reads a report a row at a time, in memory that does not grow with the rows.
class report_reader {
public:
    explicit report_reader(text_reader text) : stream_(std::move(text), "rows") {
        // Our own files give the header first. One whose keys were sorted since must be read to its end.
        while (auto element = stream_.next()) {
            read_ahead_.push_back(std::move(*element));
            if (stream_.document().find("schema") != nullptr) break;
        }
        header_ = detail::header_from_json(stream_.document());
    }

    [[nodiscard]] const report_header& header() const noexcept { return header_; }

    std::optional<row> next() {
        if (read_ahead_.empty()) {
            const auto element = stream_.next();
            return element ? std::optional(detail::row_from_json(*element, header_)) : std::nullopt;
        }
        row first = detail::row_from_json(read_ahead_.front(), header_);
        read_ahead_.pop_front();
        return first;
    }

    /// Passes over any rows that are left.
    summary finish() {
        while (stream_.next()) {
        }
        return detail::summary_from_json(stream_.document().at("summary"), header_);
    }

private:
    detail::json_stream stream_;
    std::deque<detail::json_value> read_ahead_;
    report_header header_;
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
    report_reader reader{text_reader(path)};
    return detail::copy_report(reader, writer);
}

}  // namespace assay::inline ASSAY_ABI
