/// Reads field rules from a JSON file. Opt-in: link assay::json.
///
///     {"loss": "loss=(\\S+)",
///      "best": {"pattern": "acc=(\\S+)", "type": "real", "keep": "max", "unit": "%", "required": true}}
#pragma once

#include <assay/baseline/field_rule.hpp>
#include <assay/io/json_reader.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::baseline {

template <class Enumeration, class Names>
Enumeration choice_from(const json_value& member, const Names& names) {
    if (const auto chosen = named_value<Enumeration>(names, member.as_string())) return *chosen;
    member.reject("one of " + join(names, ", "));
}

inline field_rule field_rule_from(const json_value& entry) {
    const json_value& regex = entry.is(json_kind::object) ? entry.at("pattern") : entry;
    field_rule rule{.name = entry.key, .regex = regex.as_string(), .origin = regex.where()};
    for (const json_value& member : entry.children) {
        if (member.key == "type") {
            rule.type = choice_from<field_type>(member, field_type_names);
        } else if (member.key == "keep") {
            rule.keep = choice_from<reduction>(member, reduction_names);
        } else if (member.key == "required") {
            rule.required = member.as_boolean();
        } else if (member.key == "unit") {
            rule.unit = member.as_string();
        } else if (member.key != "pattern") {
            throw error(member.where(),
                        "a field has no key " + in_quotes(member.key) + "; it has pattern, type, keep, unit, required");
        }
    }
    return rule;
}

}  // namespace detail::baseline

inline std::vector<field_rule> read_field_rules(const std::filesystem::path& path) {
    const detail::json_value document = detail::read_json(text_reader(path));
    std::vector<field_rule> rules;
    for (const detail::json_value& entry : document.as_object()) {
        rules.push_back(detail::baseline::field_rule_from(entry));
    }
    if (rules.empty()) throw error(document.where(), "it names no field");
    return rules;
}

}  // namespace assay::inline ASSAY_ABI
