/// The bodies of baseline/rules_file.hpp. Opt-in: link assay::yaml.
#pragma once

#include <assay/baseline/rules_file.hpp>
#include <assay/io/detail/json/yaml_reader.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail::baseline {

/// Lets nothing in a testcases.yml go unchecked in silence.
class rules_reader {
public:
    check_rules read(text_reader text) && {
        rules_.file = text.name();
        note_comments(text.peek(most_bytes_searched));
        const json_value document = read_yaml(std::move(text));
        if (document.is(json_kind::null)) return std::move(rules_);
        if (!document.is(json_kind::object)) document.reject("a map with \"testCases\"");
        for (const json_value& member : document.children) {
            if (equal_ignoring_case(member.key, "testCases")) {
                add_cases(member);
            } else if (holds_patterns(member)) {
                warn(member, in_quotes(member.key) + " is not checked: indent it under testCases");
            }
        }
        return std::move(rules_);
    }

private:
    static constexpr std::size_t most_patterns = 10'000;                      // Each case reads both logs.
    static constexpr std::size_t most_bytes_searched = std::size_t{1} << 20;  // More than read_yaml() takes.

    static bool is_patterns(const json_value& member) noexcept { return equal_ignoring_case(member.key, "patterns"); }

    static bool holds_patterns(const json_value& entry) noexcept {
        return std::any_of(entry.children.begin(), entry.children.end(), is_patterns);
    }

    void warn(const json_value& place, const std::string& problem) {
        rules_.warnings.emplace_back(error(place.where(), problem).what());
    }

    /// To YAML, `step #{{integer}}` is the pattern `step` and a comment.
    void note_comments(std::string_view content) {
        for (std::size_t number = 1; !content.empty(); ++number, take(content, "\n")) {
            const std::string_view line = take_while(content, [](char c) { return c != '\n'; });
            const std::size_t comment = line.find(" #");
            if (comment != std::string_view::npos && contains(line.substr(comment), "{{")) cut_lines_.insert(number);
        }
    }

    void count_pattern(const json_value& place) {
        if (++patterns_ <= most_patterns) return;
        throw error(place.where(), "it has more than the limit of " + counted(most_patterns, "pattern"));
    }

    void add_cases(const json_value& cases) {
        if (cases.is(json_kind::null)) return;
        if (!cases.is(json_kind::object)) cases.reject("a map from names to cases");
        for (const json_value& entry : cases.children) {
            if (!names_.insert(entry.key).second) warn(entry, "a second case is called " + in_quotes(entry.key));
            if (!rules_.cases.emplace_back(case_from(entry)).patterns.empty()) continue;
            count_pattern(entry);
            warn(entry, in_quotes(entry.key) + " has no patterns, so it only counts lines");
        }
    }

    check_case case_from(const json_value& entry) {
        check_case made{entry.key};
        if (entry.is(json_kind::null)) return made;
        if (!entry.is(json_kind::object)) entry.reject("a map with \"patterns\"");
        const bool has_patterns = holds_patterns(entry);
        for (const json_value& member : entry.children) {
            if (is_patterns(member)) {
                add_patterns(member, made);
            } else if (!has_patterns) {
                throw error(member.where(), "expected \"patterns\", found " + in_quotes(member.key));
            } else if (holds_patterns(member)) {
                throw error(member.where(), "the case " + in_quotes(member.key) + " is inside another: indent it less");
            } else {
                warn(member, in_quotes(member.key) + " has no effect: a case has only \"patterns\"");
            }
        }
        return made;
    }

    void add_patterns(const json_value& list, check_case& made) {
        if (!made.patterns.empty()) throw error(list.where(), in_quotes(made.name) + " has \"patterns\" twice");
        if (list.is(json_kind::null)) return;
        if (!list.is(json_kind::array)) list.reject("a list");
        for (const json_value& item : list.children) {
            if (!item.is(json_kind::string)) {
                throw error(item.where(),
                            "a pattern must be text; one that holds \": \" or starts with { or [ needs quotes");
            }
            count_pattern(item);
            made.patterns.emplace_back(item.text, item.where());
            warn_if_cut(item);
        }
    }

    void warn_if_cut(const json_value& item) {
        if (!cut_lines_.contains(item.line) || contains(item.text, " #")) return;
        warn(item, "the pattern is only " + in_quotes(item.text) + ": put it in quotes if \" #\" starts no comment");
    }

    check_rules rules_;
    std::set<std::string> names_;
    std::set<std::size_t> cut_lines_;  // Those with a placeholder after " #".
    std::size_t patterns_ = 0;
};

}  // namespace detail::baseline

ASSAY_API check_rules read_check_rules(const std::filesystem::path& path) {
    return detail::baseline::rules_reader().read(text_reader(path));
}

}  // namespace assay::inline ASSAY_ABI
