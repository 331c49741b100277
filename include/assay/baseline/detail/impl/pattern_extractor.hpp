/// The bodies of baseline/pattern_extractor.hpp.
#pragma once

#include <assay/baseline/detail/fields/collected_table.hpp>
#include <assay/baseline/detail/fields/field_reducer.hpp>
#include <assay/baseline/pattern_extractor.hpp>
#include <assay/io/pattern.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail::baseline {

/// One field's pattern, and the columns that its matches feed.
struct field_search {
    field_search(const log_field& wanted, log_comma comma)
        : name(wanted.name),
          regex(wanted.pattern, wanted.origin),
          keyword(required_text(wanted.pattern)),
          required(wanted.required) {
        const std::vector<std::string>& groups = regex.group_names();
        if (groups.empty()) reducers.emplace_back(name, wanted, comma);
        for (const std::string& group : groups) {
            reducers.emplace_back(groups.size() == 1 || group == name ? name : name + '.' + group, wanted, comma);
        }
    }

    void add(const pattern_match& found) {
        const std::vector<std::string>& groups = regex.group_names();
        for (std::size_t i = 0; i < reducers.size(); ++i) {
            if (const auto text = groups.empty() ? unnamed_value(found) : found.group(groups[i]))
                reducers[i].add(*text);
        }
    }

    [[nodiscard]] std::optional<std::string_view> unnamed_value(const pattern_match& found) const {
        for (std::size_t number = 1; number <= regex.group_count(); ++number) {
            if (const auto text = found.group(number)) return text;
        }
        return regex.group_count() == 0 ? found.text() : "";
    }

    std::string name;
    pattern regex;
    std::string keyword;
    bool required;
    std::vector<field_reducer> reducers;  // One for each named group, or else just one.
};

using field_searches = std::vector<field_search>;

}  // namespace detail::baseline

ASSAY_API pattern_extractor::pattern_extractor(const std::vector<log_field>& fields, log_comma comma) {
    auto& searches = searches_.emplace<detail::baseline::field_searches>();
    if (!fields.empty()) detail::baseline::require_column_count(fields.size(), fields.back().origin);
    std::set<std::string> names;
    for (const log_field& wanted : fields) {
        if (wanted.name.empty() || wanted.pattern.empty())
            throw error(wanted.origin, "a field needs a name and a pattern");
        for (const auto& reducer : searches.emplace_back(wanted, comma).reducers) {
            if (names.insert(reducer.name()).second) continue;
            throw error(wanted.origin, "two fields are called " + detail::in_quotes(reducer.name()));
        }
        keywords_.push_back(searches.back().keyword);
    }
}

ASSAY_API void pattern_extractor::read(std::string_view line, std::size_t /*number*/) {
    for (auto& each : std::any_cast<detail::baseline::field_searches&>(searches_)) {
        if (!detail::contains(line, each.keyword)) continue;
        each.regex.for_each_match(line, [&](const pattern_match& found) { each.add(found); });
    }
}

ASSAY_API extraction pattern_extractor::result() const {
    extraction all;
    for (const auto& each : std::any_cast<const detail::baseline::field_searches&>(searches_)) {
        for (const auto& reducer : each.reducers) all.values.push_back(reducer.result());
        const auto found = [](const auto& reducer) { return reducer.found(); };
        if (each.required && std::none_of(each.reducers.begin(), each.reducers.end(), found)) {
            all.failures.push_back(each.name + " is required, but no line matches " +
                                   detail::in_quotes(each.regex.source()));
        }
    }
    return all;
}

}  // namespace assay::inline ASSAY_ABI
