/// Extracts named, typed fields with regular expressions, which see one line at a time. Needs Boost.Regex's headers.
///
///     const assay::regex_extractor fields({{.name = "loss", .regex = R"(loss=(\S+))", .required = true}});
///     assay::extract_log("train.log", fields);
#pragma once

#include <assay/baseline/extractor.hpp>
#include <assay/baseline/field_reducer.hpp>
#include <assay/baseline/field_rule.hpp>
#include <assay/io/pattern.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

class regex_extractor {
public:
    explicit regex_extractor(const std::vector<field_rule>& rules) {
        std::set<std::string> names;
        for (const field_rule& rule : rules) {
            if (rule.name.empty() || rule.regex.empty()) throw error(rule.origin, "a field needs a name and a pattern");
            for (const auto& reducer : searches_.emplace_back(rule).reducers) {
                if (names.insert(reducer.name()).second) continue;
                throw error(rule.origin, "two fields are called " + detail::in_quotes(reducer.name()));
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
    struct search {
        explicit search(const field_rule& rule)
            : name(rule.name),
              regex(rule.regex, rule.origin),
              keyword(detail::pattern_translator(rule.regex).translate().required_text),
              required(rule.required) {
            const std::vector<std::string>& groups = regex.group_names();
            if (groups.empty()) reducers.emplace_back(name, rule);
            for (const std::string& group : groups) {
                reducers.emplace_back(groups.size() == 1 || group == name ? name : name + '.' + group, rule);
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
        std::vector<detail::baseline::field_reducer> reducers;  // One for each named group, or else just one.
    };

    std::vector<search> searches_;
};

}  // namespace assay::inline ASSAY_ABI
