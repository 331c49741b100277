/// Selects and renames tensors by pattern and by table, as flags give them. Needs the headers of Boost.Regex.
///
///     const assay::name_choice names{.exclude = {"dropout"}, .rename = {{R"(^blocks\.)", "layers."}}};
///     names.apply_to(options);
#pragma once

#include <assay/dump/options.hpp>
#include <assay/io/csv_reader.hpp>
#include <assay/io/pattern.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

/// Two columns: a tensor or an op of ACTUAL, and what EXPECTED calls it. A header is a line that matches nothing.
class name_table {
public:
    name_table() = default;

    explicit name_table(const std::filesystem::path& path) {
        for (csv_reader lines{text_reader(path)}; lines.next();) {
            const std::vector<std::string_view> names = names_in(lines.cells());
            const bool is_title = names_.empty() && !contains_two_cells(lines.cells()) && names.size() != 2;
            if (is_title || names.front().starts_with('#')) continue;
            if (names.size() != 2) {
                throw error(lines.where(),
                            "expected two names, ACTUAL's and EXPECTED's, found " + count_text(names.size()));
            }
            const std::string& known = names_.emplace(names[0], names[1]).first->second;
            if (known != names[1])
                throw error(lines.where(), in_quotes(names[0]) + " is already renamed to " + in_quotes(known));
        }
        if (names_.empty())
            throw error({path_text(path)}, "expected lines of two names, ACTUAL's and EXPECTED's, found none");
    }

    [[nodiscard]] std::optional<std::string> find(const dump_entry& entry) const {
        if (const auto tensor = names_.find(entry.name); tensor != names_.end()) return tensor->second;
        const auto op = names_.find(std::string(entry.op()));
        if (op == names_.end()) return std::nullopt;
        return op->second + entry.name.substr(entry.op().size());
    }

    /// Tells tables apart, alike on every machine: the size, and the 64-bit FNV-1a of the content.
    [[nodiscard]] std::string fingerprint() const {
        std::uint64_t hash = 0xcbf29ce484222325;
        for (const auto& [from, to] : names_) {
            for (const char c : concat({from, "\n", to, "\n"}))
                hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
        }
        return counted(names_.size(), "name") + ", checksum " + std::to_string(hash);
    }

private:
    static bool contains_two_cells(const csv_reader::record& cells) {
        return std::count_if(cells.begin(), cells.end(), [](std::string_view cell) { return !trim(cell).empty(); }) > 1;
    }

    /// In a line without delimiters, blanks part the columns.
    static std::vector<std::string_view> names_in(const csv_reader::record& cells) {
        std::vector<std::string_view> names = cells.size() == 1 ? split(cells[0], ' ') : cells;
        for (std::string_view& name : names) name = trim(name);
        std::erase(names, std::string_view());
        return names;
    }

    std::map<std::string, std::string> names_;
};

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

    std::string operator()(const dump_entry& entry) const {
        if (auto listed = table.find(entry)) return std::move(*listed);
        std::string name = entry.name;
        for (const auto& [from, to] : rules) name = from.replace(name, to);
        return name;
    }
};

}  // namespace detail

/// Patterns are regular expressions, found anywhere in a name.
struct name_choice {
    std::vector<std::string> include{};  ///< Empty for all.
    std::vector<std::string> exclude{};
    std::vector<std::pair<std::string, std::string>>
        rename{};                         ///< Patterns and replacements for ACTUAL's names, in turn.
    std::filesystem::path rename_file{};  ///< Names that it lists are not renamed further.

    /// Sets `options.names`, and records the choice in `options.settings`. Throws on a bad pattern or file.
    void apply_to(dump_options& options) const {
        if (!include.empty()) options.settings.push_back({"include", include});
        if (!exclude.empty()) options.settings.push_back({"exclude", exclude});
        if (!include.empty() || !exclude.empty())
            options.names.select = detail::pattern_selector{compiled(include), compiled(exclude)};
        if (!rename.empty() || !rename_file.empty()) options.names.rename = renamer(options.settings);
    }

private:
    static std::vector<pattern> compiled(const std::vector<std::string>& sources) {
        std::vector<pattern> patterns;
        patterns.reserve(sources.size());
        for (const std::string& source : sources) patterns.emplace_back(source);
        return patterns;
    }

    detail::pattern_renamer renamer(std::vector<field>& settings) const {
        detail::pattern_renamer made;
        std::vector<std::string> described;
        if (!rename_file.empty()) {
            made.table = detail::name_table(rename_file);
            described.push_back(made.table.fingerprint());
        }
        for (const auto& [from, to] : rename) {
            made.rules.emplace_back(pattern(from), to);
            described.push_back(detail::concat({from, "=", to}));
        }
        settings.push_back({"rename", std::move(described)});
        return made;
    }
};

}  // namespace assay::inline ASSAY_ABI
