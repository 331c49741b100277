/// Extracts named, typed fields with regular expressions, which see one line at a time. Needs Boost.Regex's headers.
///
///     const assay::pattern_extractor fields({{.name = "loss", .pattern = R"(loss=(\S+))", .required = true}});
///     assay::extract_log("train.log", fields);
#pragma once

#include <assay/baseline/detail/collected_table.hpp>
#include <assay/baseline/detail/field_search.hpp>
#include <assay/baseline/extractor.hpp>
#include <assay/baseline/log_comma.hpp>
#include <assay/baseline/log_field.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

class pattern_extractor {
public:
    explicit pattern_extractor(const std::vector<log_field>& fields, log_comma comma = log_comma::unknown) {
        if (!fields.empty()) detail::baseline::require_column_count(fields.size(), fields.back().origin);
        std::set<std::string> names;
        for (const log_field& wanted : fields) {
            if (wanted.name.empty() || wanted.pattern.empty())
                throw error(wanted.origin, "a field needs a name and a pattern");
            for (const auto& reducer : searches_.emplace_back(wanted, comma).reducers) {
                if (names.insert(reducer.name()).second) continue;
                throw error(wanted.origin, "two fields are called " + detail::in_quotes(reducer.name()));
            }
        }
    }

    [[nodiscard]] std::vector<std::string> keywords() const {
        std::vector<std::string> all;
        all.reserve(searches_.size());
        for (const search& each : searches_) all.push_back(each.keyword);
        return all;
    }

    void read(std::string_view line, std::size_t /*number*/) {
        for (search& each : searches_) {
            if (!detail::contains(line, each.keyword)) continue;
            each.regex.for_each_match(line, [&](const pattern_match& found) { each.add(found); });
        }
    }

    [[nodiscard]] extraction result() const {
        extraction all;
        for (const search& each : searches_) {
            for (const auto& reducer : each.reducers) all.values.push_back(reducer.result());
            const auto found = [](const auto& reducer) { return reducer.found(); };
            if (each.required && std::none_of(each.reducers.begin(), each.reducers.end(), found)) {
                all.failures.push_back(each.name + " is required, but no line matches " +
                                       detail::in_quotes(each.regex.source()));
            }
        }
        return all;
    }

private:
    using search = detail::baseline::field_search;

    std::vector<search> searches_;
};

}  // namespace assay::inline ASSAY_ABI
