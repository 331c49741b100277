/// One field's pattern, and the columns that its matches feed.
#pragma once

#include <assay/baseline/detail/field_reducer.hpp>
#include <assay/io/pattern.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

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

}  // namespace assay::inline ASSAY_ABI::detail::baseline
