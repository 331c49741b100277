/// Turns the parts of a JSON report into the report model. Keys, attachments, roles and hints that it does not know are
/// passed over, so that a later release may add some.
#pragma once

#include <assay/core/report.hpp>
#include <assay/io/detail/json/json_value.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::stored_report {

template <class Enum, std::size_t Count>
Enum enum_from(const json_value& json, const std::array<std::string_view, Count>& names,
               std::optional<Enum> if_unknown = {}) {
    for (std::size_t i = 0; i < Count; ++i) {
        if (json.as_string() == names[i]) return static_cast<Enum>(i);
    }
    if (!if_unknown) json.reject("one of " + join(names, ", "));
    return *if_unknown;
}

/// Converts each element of an array; an absent array is an empty one.
template <class Convert>
auto list_from(const json_value* array, Convert convert) {
    std::vector<decltype(convert(*array))> list;
    if (array == nullptr) return list;
    for (const json_value& element : array->as_array()) list.push_back(convert(element));
    return list;
}

inline std::vector<std::int64_t> integers_from(const json_value* array) {
    return list_from(array, [](const json_value& element) { return element.as_integer(); });
}

inline std::vector<double> reals_from(const json_value* array) {
    return list_from(array, [](const json_value& element) { return element.as_real(); });
}

inline std::vector<std::string> texts_from(const json_value* array) {
    return list_from(array, [](const json_value& element) { return element.as_string(); });
}

inline std::string text_from(const json_value* text) { return text != nullptr ? text->as_string() : ""; }

inline bool is_integer(const json_value& json) {
    return json.is(json_kind::number) && json.text != "-0" && parse_integer(json.text).has_value();
}

inline bool is_string(const json_value& json) { return json.is(json_kind::string); }
inline bool is_real(const json_value& json) { return parse_real(json.text).has_value(); }

inline bool all_are(const json_value& array, bool (*test)(const json_value&)) {
    return std::all_of(array.children.begin(), array.children.end(), test);
}

/// Whether a `value` can hold it.
inline bool is_value(const json_value& json) {
    return !json.is(json_kind::object) && (all_are(json, is_string) || all_are(json, is_real));
}

inline value array_from(const json_value& json, column_type type) {
    if (type == column_type::reals) return reals_from(&json);
    if (type != column_type::texts && all_are(json, is_integer)) return integers_from(&json);
    if (all_are(json, is_string)) return texts_from(&json);
    return reals_from(&json);
}

/// The column's type settles what JSON leaves open: whether 1 is a real, and whether "nan" is text.
inline value value_from(const json_value& json, column_type type = column_type::text) {
    switch (json.kind) {
        case json_kind::null: return {};
        case json_kind::boolean: return json.as_boolean();
        case json_kind::array: return array_from(json, type);
        case json_kind::number:
            return type != column_type::real && is_integer(json) ? value(json.as_integer()) : value(json.as_real());
        case json_kind::string:
            return type == column_type::real && is_real(json) ? value(json.as_real()) : value(json.text);
        case json_kind::object: break;
    }
    json.reject("a number, text or a list");
}

inline annotated_line line_from(const json_value& json) {
    return {json.at("label").as_string(), json.at("text").as_string(),
            enum_from<line_mark>(json.at("mark"), line_mark_names, line_mark::none)};
}

inline grid grid_from(const json_value& json) {
    return {json.at("columns").as_integer<std::size_t>(),
            reals_from(json.find("values")),
            text_from(json.find("row_label")),
            text_from(json.find("column_label")),
            json.at("rows_per_cell").as_integer<std::size_t>(),
            json.at("columns_per_cell").as_integer<std::size_t>()};
}

inline std::vector<attachment> attachments_from(const json_value* array) {
    std::vector<attachment> known;
    if (array == nullptr) return known;
    for (const json_value& json : array->as_array()) {
        const std::string title = text_from(json.find("title"));
        const std::string& kind = json.at("kind").as_string();
        if (kind == "series") {
            known.push_back({title, series{reals_from(json.find("values")), integers_from(json.find("marks")),
                                           text_from(json.find("unit"))}});
        } else if (kind == "grid") {
            known.push_back({title, grid_from(json)});
        } else if (kind == "histogram") {
            known.push_back({title, histogram{texts_from(json.find("labels")), integers_from(json.find("counts"))}});
        } else if (kind == "text") {
            known.push_back(
                {title, annotated_text{list_from(json.find("lines"), line_from), json.at("listing").as_boolean()}});
        }
    }
    return known;
}

inline column column_from(const json_value& json) {
    const json_value* role = json.find("role");
    const json_value* hint = json.find("hint");
    column read{json.at("name").as_string(), enum_from<column_type>(json.at("type"), column_type_names),
                text_from(json.find("unit"))};
    if (role != nullptr) read.role = enum_from<column_role>(*role, column_role_names, column_role::detail);
    if (hint != nullptr) read.hint = enum_from<column_hint>(*hint, column_hint_names, column_hint::none);
    return read;
}

inline std::optional<shard> shard_from(const json_value* json) {
    if (json == nullptr) return std::nullopt;
    return shard{json->at("index").as_integer<std::size_t>(), json->at("count").as_integer<std::size_t>()};
}

inline axis axis_from(const json_value* json) {
    return json != nullptr ? axis{text_from(json->find("name")), texts_from(json->find("labels"))} : axis{};
}

inline bool has_header(const json_value& document) {
    const word_list keys{"schema", "job", "tags", "settings", "columns"};
    return std::all_of(keys.begin(), keys.end(), [&](std::string_view key) { return document.find(key) != nullptr; });
}

inline report_header header_from(const json_value& document) {
    const json_value* schema = document.find("schema");
    if (schema == nullptr) throw error(document.where(), "not a report of assay: it has no \"schema\"");
    if (schema->as_integer() < 1) schema->reject("a whole number from 1 up");
    if (schema->as_integer() > report_schema) {
        throw error(schema->where(), "schema " + schema->text + " needs a newer assay than " ASSAY_VERSION);
    }
    report_header header{.job = document.at("job").as_string(),
                         .columns = list_from(&document.at("columns"), column_from),
                         .shard = shard_from(document.find("shard")),
                         .axis = axis_from(document.find("axis")),
                         .subject = text_from(document.find("subject"))};
    for (const json_value& member : document.at("tags").as_object()) {
        header.tags.push_back({member.key, member.as_string()});
    }
    for (const json_value& member : document.at("settings").as_object()) {
        if (is_value(member)) header.settings.push_back({member.key, value_from(member)});
    }
    return header;
}

using column_index = std::map<std::string, std::size_t>;

inline column_index index_of(const report_header& header) {
    column_index index;
    for (std::size_t i = 0; i < header.columns.size(); ++i) index.emplace(header.columns[i].name, i);
    return index;
}

inline row row_from(const json_value& json, const report_header& header, const column_index& columns) {
    row read{json.at("name").as_string(), enum_from<verdict>(json.at("verdict"), verdict_names),
             text_from(json.find("message")), std::vector<value>(header.columns.size()),
             attachments_from(json.find("attachments"))};
    std::size_t next = 0;  // Members come in the columns' order unless another program has sorted them.
    for (const json_value& member : json.children) {
        if (next == header.columns.size() || header.columns[next].name != member.key) {
            const auto found = columns.find(member.key);
            if (found == columns.end()) continue;
            next = found->second;
        }
        read.cells[next] = value_from(member, header.columns[next].type);
        ++next;
    }
    return read;
}

/// `document` has been read to its end.
inline summary summary_from(const json_value& document, const report_header& header, const column_index& columns) {
    static_cast<void>(document.at("rows").as_array());
    if (shard_from(document.find("shard")) != header.shard || axis_from(document.find("axis")) != header.axis) {
        throw error(document.where(), R"(expected "shard" and "axis" before "rows")");
    }
    const json_value& json = document.at("summary");
    const auto count = [&](std::string_view name) { return json.at(name).as_integer<std::size_t>(); };
    summary read{count("passed"), count("failed"), count("skipped"), count("errors")};
    for (const json_value& member : json.children) {
        if (member.key == "notes") {
            read.notes = texts_from(&member);
        } else if (member.key == "warnings") {
            read.warnings = texts_from(&member);
        } else if (member.key == "highlight") {
            read.highlight = {member.at("title").as_string(), row_from(member.at("row"), header, columns)};
        } else if (member.key == "attachments") {
            read.attachments = attachments_from(&member);
        } else if (is_value(member) && !is_one_of(member.key, {"passed", "failed", "skipped", "errors"})) {
            read.fields.push_back({member.key, value_from(member)});
        }
    }
    return read;
}

}  // namespace assay::inline ASSAY_ABI::detail::stored_report
