/// The bodies of dump/name_choice.hpp.
#pragma once

#include <assay/dump/detail/pairing/name_table.hpp>
#include <assay/dump/detail/pairing/pattern_watch.hpp>
#include <assay/dump/name_choice.hpp>

#include <algorithm>
#include <memory>

namespace assay::inline ASSAY_ABI {

namespace detail {

struct pattern_selector {
    std::vector<pattern> include;
    std::vector<pattern> exclude;

    bool operator()(std::string_view name) const {
        const auto found = [&](const pattern& each) { return each.search(name).has_value(); };
        return (include.empty() || std::any_of(include.begin(), include.end(), found)) &&
               std::none_of(exclude.begin(), exclude.end(), found);
    }
};

struct pattern_renamer {
    name_table table;
    std::vector<std::pair<pattern, std::string>> rules;

    /// After the table, or else the first `count` rules.
    [[nodiscard]] std::string renamed(std::string_view original, std::size_t count) const {
        if (auto listed = table.find(original)) return std::move(*listed);
        std::string name(original);
        for (std::size_t i = 0; i < count; ++i) name = rules[i].first.replace(name, rules[i].second);
        return name;
    }
};

inline std::vector<pattern> watched_patterns(const char* purpose, const std::vector<std::string>& sources,
                                             dump_options& options) {
    if (!sources.empty()) options.settings.push_back({purpose, sources});
    std::vector<pattern> patterns;
    patterns.reserve(sources.size());
    for (const std::string& source : sources)
        options.names.watched.push_back(watch_of(purpose, patterns.emplace_back(source)));
    return patterns;
}

inline void apply_renaming(const name_choice& choice, dump_options& options) {
    const auto renamer = std::make_shared<pattern_renamer>();
    std::vector<std::string> described;
    if (!choice.rename_file.empty()) {
        renamer->table = name_table(choice.rename_file);
        described.push_back(renamer->table.fingerprint());
        const auto is_listed = [renamer](std::string_view name) { return renamer->table.find(name).has_value(); };
        options.names.watched.push_back({"any line of the rename table", is_listed, true});
    }
    for (const auto& [from, to] : choice.rename) {
        const std::size_t turn = renamer->rules.size();
        const watched_pattern plain = watch_of("rename", renamer->rules.emplace_back(pattern(from), to).first);
        const auto in_turn = [renamer, turn, plain](std::string_view name) {
            return plain.matches(renamer->renamed(name, turn));
        };
        options.names.watched.push_back({plain.description, in_turn, true});
        described.push_back(concat({from, "=", to}));
    }
    options.settings.push_back({"rename", std::move(described)});
    options.names.rename = [renamer](std::string_view name) { return renamer->renamed(name, renamer->rules.size()); };
}

}  // namespace detail

ASSAY_API void name_choice::apply_to(dump_options& options) const {
    if (!include.empty() || !exclude.empty()) {
        options.names.select = detail::pattern_selector{detail::watched_patterns("include", include, options),
                                                        detail::watched_patterns("exclude", exclude, options)};
    }
    if (!rename.empty() || !rename_file.empty()) detail::apply_renaming(*this, options);
}

}  // namespace assay::inline ASSAY_ABI
