/// The bodies of baseline/field_file.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/baseline/detail/fields/field_words.hpp>
#include <assay/baseline/field_file.hpp>
#include <assay/io/detail/json/json_reader.hpp>

namespace assay::inline ASSAY_ABI {

namespace detail::baseline {

template <class Enumeration, class Names>
Enumeration choice_from(const json_value& member, const Names& names) {
    if (const auto chosen = named_value<Enumeration>(names, member.as_string())) return *chosen;
    member.reject("one of " + join(names, ", "));
}

inline log_field log_field_from(const json_value& entry) {
    const json_value& regex = entry.is(json_kind::object) ? entry.at("pattern") : entry;
    log_field wanted{.name = entry.key, .pattern = regex.as_string(), .origin = regex.where()};
    for (const json_value& member : entry.children) {
        if (member.key == "type") {
            wanted.type = choice_from<field_type>(member, field_type_names);
        } else if (member.key == "keep") {
            wanted.keep = choice_from<field_reduction>(member, reduction_names);
        } else if (member.key == "required") {
            wanted.required = member.as_boolean();
        } else if (member.key == "unit") {
            wanted.unit = member.as_string();
        } else if (member.key != "pattern") {
            throw error(member.where(),
                        "a field has no key " + in_quotes(member.key) + "; it has pattern, type, keep, unit, required");
        }
    }
    return wanted;
}

}  // namespace detail::baseline

ASSAY_API std::vector<log_field> read_log_fields(const std::filesystem::path& path) {
    const detail::json_value document = detail::read_json(text_reader(path));
    std::vector<log_field> fields;
    for (const detail::json_value& entry : document.as_object()) {
        fields.push_back(detail::baseline::log_field_from(entry));
    }
    if (fields.empty()) throw error(document.where(), "it names no field");
    return fields;
}

}  // namespace assay::inline ASSAY_ABI
