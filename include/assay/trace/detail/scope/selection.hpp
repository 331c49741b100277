/// Turns scopes into the parts of source files that they cover.
#pragma once

#include <assay/trace/detail/scope/sub_cells.hpp>
#include <assay/trace/ir_mentions.hpp>
#include <assay/trace/source_scope.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

struct selected_file {
    const source_file* source = nullptr;
    std::map<std::pair<std::size_t, std::size_t>, std::string> parts{};  // Names, by first and last line.
};

inline bool mentions_any(const ir_mentions::by_line& mentions, line_span lines) {
    const auto found = mentions.lower_bound(lines.first);
    return found != mentions.end() && found->first <= lines.last;
}

class selection {
public:
    selection(source_files& sources, const std::vector<source_scope>& scopes, std::vector<std::string> excluded_folders)
        : excluded_folders_(std::move(excluded_folders)) {
        std::vector<const source_file*> given;
        given.reserve(scopes.size());
        for (const source_scope& scope : scopes) given.push_back(&sources.load(scope.file));
        name_resolver names(sources, given);
        for (std::size_t i = 0; i < scopes.size(); ++i) {
            enter(*given[i]);
            add_scope(*given[i], scopes[i], names);
        }
    }

    /// Makes the file known, as yet with no part in scope. Nothing if it is excluded.
    selected_file* enter(const source_file& source) {
        if (lies_in_any(source.parts, excluded_folders_)) {
            excluded_.insert(source.name);
            return nullptr;
        }
        const auto [known, added] = positions_.try_emplace(source.name, files_.size());
        if (added) files_.push_back({&source});
        return &files_[known->second];
    }

    /// Adds the functions in which one of `mentions` lies. A function around them is not thereby mentioned.
    void add_mentioned(const source_file& source, ir_mentions::by_line mentions) {
        for (std::size_t i = source.definitions.size(); i-- > 0;) {
            const definition& next = source.definitions[i];
            if (next.is_class || !mentions_any(mentions, next.lines)) continue;
            add_function({&source, i});
            mentions.erase(mentions.lower_bound(next.lines.first), mentions.upper_bound(next.lines.last));
        }
    }

    [[nodiscard]] const std::vector<selected_file>& files() const noexcept { return files_; }
    [[nodiscard]] std::vector<std::string> excluded() const { return {excluded_.begin(), excluded_.end()}; }
    [[nodiscard]] const std::vector<std::string>& warnings() const noexcept { return warnings_; }

private:
    void add_scope(const source_file& source, const source_scope& scope, name_resolver& names) {
        if (scope.first_line != 0) return add_lines(source, {scope.first_line, scope.last_line});
        if (scope.name.empty()) return add_whole(source);
        if (!has_functions(source.written_in)) {
            throw error({source.name}, "names are known in Python, C, C++ and CUDA only; give FILE:FIRST-LAST");
        }
        const definition_ref named = find_definition(source, dotted_name(scope.name));
        if (!named->is_class) return add_function(named);
        if (source.written_in == language::c_family) return add_functions(source, source.qualified_name(named.index));
        const std::vector<definition_ref> entries = sub_cell_search(names).entry_methods(named);
        if (entries.empty()) {
            throw error({source.name, named->lines.first},
                        "the class " + named->name +
                            " has no construct, forward or __call__; found: " + listed(described(source, "")));
        }
        for (const definition_ref entry : entries) add_function(entry);
    }

    void add_whole(const source_file& source) {
        if (has_functions(source.written_in)) return add_functions(source, "");
        add_lines(source, {1, (std::max)(source.lines.size(), std::size_t{1})});
    }

    /// Those within `owner`, or all if it is empty. A member defined after its class may name a namespace first.
    void add_functions(const source_file& source, const std::string& owner) {
        const std::string inside = owner.empty() ? "" : "." + owner + ".";
        bool any = false;
        for (std::size_t i = 0; i < source.definitions.size(); ++i) {
            if (source.definitions[i].is_class || !contains("." + source.qualified_name(i), inside)) continue;
            add_function({&source, i});
            any = true;
        }
        if (!any) warnings_.push_back(source.name + ": there is no function in " + (owner.empty() ? "it" : owner));
    }

    void add_lines(const source_file& source, line_span lines) {
        if (lines.first > source.lines.size()) {
            throw error({source.name, lines.first}, "the file has only " + counted(source.lines.size(), "line"));
        }
        lines.last = std::clamp(lines.last, lines.first, source.lines.size());
        add_part(source, lines, "lines " + std::to_string(lines.first) + "-" + std::to_string(lines.last));
    }

    void add_function(definition_ref function) {
        add_part(*function.file, function->lines, function.file->qualified_name(function.index));
    }

    void add_part(const source_file& source, line_span lines, const std::string& name) {
        if (selected_file* file = enter(source)) file->parts.try_emplace({lines.first, lines.last}, name);
    }

    /// "Net@27" for each definition whose dotted name ends in `ending`.
    static std::vector<std::string> described(const source_file& source, const std::string& ending) {
        std::vector<std::string> names;
        for (std::size_t i = 0; i < source.definitions.size(); ++i) {
            const std::string name = source.qualified_name(i);
            if (!("." + name).ends_with(ending)) continue;
            names.push_back(ending.empty() ? name : name + "@" + std::to_string(source.definitions[i].lines.first));
        }
        return names;
    }

    /// A whole dotted name wins over those that only end so.
    static definition_ref find_definition(const source_file& source, const std::string& wanted) {
        std::vector<std::size_t> whole;
        std::vector<std::size_t> partial;
        for (std::size_t i = 0; i < source.definitions.size(); ++i) {
            std::string name = source.qualified_name(i);
            if (contains(wanted, "@")) name += "@" + std::to_string(source.definitions[i].lines.first);
            if (name == wanted) whole.push_back(i);
            if (name.ends_with("." + wanted)) partial.push_back(i);
        }
        const std::vector<std::size_t>& found = whole.empty() ? partial : whole;
        if (found.size() == 1) return {&source, found.front()};
        throw error({source.name}, found.empty() ? "there is no class or function " + in_quotes(wanted) +
                                                       "; found: " + listed(described(source, ""))
                                                 : in_quotes(wanted) + " is ambiguous; name one of " +
                                                       listed(described(source, "." + wanted)));
    }

    std::vector<std::string> excluded_folders_;
    std::set<std::string> excluded_;
    std::vector<std::string> warnings_;
    std::vector<selected_file> files_;
    std::map<std::string, std::size_t> positions_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
