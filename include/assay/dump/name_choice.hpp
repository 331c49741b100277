/// Selects and renames tensors by pattern and by table, as flags give them. Needs the headers of Boost.Regex.
///
///     const assay::name_choice names{.exclude = {"dropout"}, .rename = {{R"(^blocks\.)", "layers."}}};
///     names.apply_to(options);
#pragma once

#include <assay/dump/detail/pairing/name_table.hpp>
#include <assay/dump/detail/pairing/pattern_watch.hpp>
#include <assay/dump/dump_options.hpp>
#include <assay/io/pattern.hpp>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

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

}  // namespace detail

/// Patterns are regular expressions, found anywhere in a name.
struct name_choice {
    std::vector<std::string> include{};  ///< Empty for all.
    std::vector<std::string> exclude{};
    /// Patterns and replacements for ACTUAL's names, in turn.
    std::vector<std::pair<std::string, std::string>> rename{};
    std::filesystem::path rename_file{};  ///< Names that it lists are not renamed further.

    /// Sets `options.names`, and records the choice in `options.settings`. Throws on a bad pattern or file.
    void apply_to(dump_options& options) const {
        if (!include.empty() || !exclude.empty()) {
            options.names.select =
                detail::pattern_selector{compiled("include", include, options), compiled("exclude", exclude, options)};
        }
        if (!rename.empty() || !rename_file.empty()) apply_renaming(options);
    }

private:
    static std::vector<pattern> compiled(const char* purpose, const std::vector<std::string>& sources,
                                         dump_options& options) {
        if (!sources.empty()) options.settings.push_back({purpose, sources});
        std::vector<pattern> patterns;
        patterns.reserve(sources.size());
        for (const std::string& source : sources)
            options.names.watched.push_back(detail::watch_of(purpose, patterns.emplace_back(source)));
        return patterns;
    }

    void apply_renaming(dump_options& options) const {
        const auto renamer = std::make_shared<detail::pattern_renamer>();
        std::vector<std::string> described;
        if (!rename_file.empty()) {
            renamer->table = detail::name_table(rename_file);
            described.push_back(renamer->table.fingerprint());
            const auto is_listed = [renamer](std::string_view name) { return renamer->table.find(name).has_value(); };
            options.names.watched.push_back({"any line of the rename table", is_listed, true});
        }
        for (const auto& [from, to] : rename) {
            const std::size_t turn = renamer->rules.size();
            const watched_pattern plain =
                detail::watch_of("rename", renamer->rules.emplace_back(pattern(from), to).first);
            const auto in_turn = [renamer, turn, plain](std::string_view name) {
                return plain.matches(renamer->renamed(name, turn));
            };
            options.names.watched.push_back({plain.description, in_turn, true});
            described.push_back(detail::concat({from, "=", to}));
        }
        options.settings.push_back({"rename", std::move(described)});
        options.names.rename = [renamer](std::string_view name) {
            return renamer->renamed(name, renamer->rules.size());
        };
    }
};

}  // namespace assay::inline ASSAY_ABI
