/// Reads check rules from a testcases.yml. Opt-in: link assay::yaml.
///
///     testCases:
///       Loss must match:
///         patterns:
///           - loss = {{float,tolerance=1%}}
///
/// Keys that belong to a test runner, such as tags and dataDir, are ignored.
#pragma once

#include <assay/baseline/rules.hpp>
#include <assay/io/yaml_reader.hpp>

#include <filesystem>
#include <set>
#include <string>

namespace assay::inline ASSAY_ABI {
namespace detail::baseline {

inline void warn_about(const json_value& place, const std::string& problem, check_rules& rules) {
    rules.warnings.emplace_back(error(place.where(), problem).what());
}

inline check_case check_case_from(const json_value& entry, check_rules& rules) {
    check_case made{entry.key};
    if (entry.is(json_kind::null)) return made;
    if (!entry.is(json_kind::object)) entry.reject("a map with \"patterns\"");
    const json_value* patterns = entry.find("patterns");
    for (const json_value& member : entry.children) {
        if (member.key == "patterns") continue;
        // Were it ignored, a misspelt "patterns" would leave a case that only counts lines.
        if (patterns == nullptr) throw error(member.where(), "expected \"patterns\", found " + in_quotes(member.key));
        if (member.find("patterns") != nullptr) {
            throw error(member.where(), "the case " + in_quotes(member.key) + " is inside another: indent it less");
        }
        warn_about(member, in_quotes(member.key) + " has no effect: a case has only \"patterns\"", rules);
    }
    if (patterns == nullptr) return made;
    if (!patterns->is(json_kind::array)) patterns->reject("a list");
    for (const json_value& item : patterns->children) {
        if (!item.is(json_kind::string)) {
            throw error(item.where(),
                        "a pattern must be text; one that holds \": \" or starts with { or [ needs quotes");
        }
        made.patterns.emplace_back(item.text, item.where());
    }
    return made;
}

inline void add_cases(const json_value& cases, std::set<std::string>& names, check_rules& rules) {
    if (cases.is(json_kind::null)) return;
    if (!cases.is(json_kind::object)) cases.reject("a map from names to cases");
    for (const json_value& entry : cases.children) {
        if (!names.insert(entry.key).second)
            warn_about(entry, "a second case is called " + in_quotes(entry.key), rules);
        rules.cases.push_back(check_case_from(entry, rules));
    }
}

}  // namespace detail::baseline

inline check_rules read_check_rules(const std::filesystem::path& path) {
    const detail::json_value document = detail::read_yaml(text_reader(path));
    check_rules rules{.file = detail::path_text(path)};
    if (document.is(detail::json_kind::null)) return rules;
    if (!document.is(detail::json_kind::object)) document.reject("a map with \"testCases\"");
    std::set<std::string> names;
    for (const detail::json_value& member : document.children) {
        if (detail::equal_ignoring_case(member.key, "testCases")) {
            detail::baseline::add_cases(member, names, rules);
        } else if (member.find("patterns") != nullptr) {
            detail::baseline::warn_about(
                member, detail::in_quotes(member.key) + " is not checked: indent it under testCases", rules);
        }
    }
    return rules;
}

}  // namespace assay::inline ASSAY_ABI
