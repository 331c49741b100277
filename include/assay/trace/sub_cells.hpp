/// Finds a Python class's entry method and those of its sub-cells, by the class names that its methods use.
#pragma once

#include <assay/trace/source_file.hpp>

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

struct definition_ref {
    const source_file* file = nullptr;
    std::size_t index = 0;

    const definition* operator->() const { return &file->definitions[index]; }
    [[nodiscard]] std::pair<std::string, std::size_t> key() const { return {file->name, index}; }
};

/// Resolves names as Python would, as far as the files beside and above the importing one allow.
class name_resolver {
public:
    name_resolver(source_files& sources, std::vector<const source_file*> given)
        : sources_(&sources), given_(std::move(given)) {}

    std::optional<definition_ref> resolve(definition_ref user, std::string_view dotted) {
        const source_file& file = *user.file;
        std::string_view own = dotted;
        const bool on_self = take(own, "self.");
        for (std::size_t scope = user.index;; scope = file.definitions[scope].parent) {
            const std::size_t found = file.member(scope, own);
            if (found != nowhere && (scope != nowhere || !on_self)) return definition_ref{&file, found};
            if (scope == nowhere) break;
        }
        if (const auto imported = resolve_import(file, dotted)) return imported;
        return resolve_in_given(expand_import(file.imports, dotted), !contains(dotted, "."));
    }

private:
    /// A package may hand on a name that it imported, even in a circle.
    std::optional<definition_ref> resolve_import(const source_file& start, std::string_view dotted) {
        constexpr std::size_t most_steps = 256;
        std::deque<std::pair<const source_file*, std::string>> open{{&start, std::string(dotted)}};
        for (std::size_t step = 0; step < most_steps && !open.empty(); ++step, open.pop_front()) {
            const source_file& file = *open.front().first;
            const std::string& name = open.front().second;
            if (const std::size_t found = file.member(nowhere, name); found != nowhere)
                return definition_ref{&file, found};
            const auto follow = [&](const std::string& full) {
                const std::size_t dot = full.rfind('.');
                const source_file* from = dot == nowhere ? nullptr : find_module(file, full.substr(0, dot + 1));
                if (from != nullptr) open.emplace_back(from, full.substr(dot + 1));
            };
            if (file.imports.contains(first_word(name))) follow(expand_import(file.imports, name));
            for (const std::string& package : file.star_imports) follow(package + name);
        }
        return std::nullopt;
    }

    /// `dotted` is "a.b." or, when relative, "..a.b.".
    const source_file* find_module(const source_file& importer, const std::string& dotted) {
        const auto [known, added] = modules_.try_emplace({importer.name, dotted});
        if (!added) return known->second;
        std::string_view rest = dotted;
        const std::size_t dots = take_while(rest, [](char c) { return c == '.'; }).size();
        const std::string stem = join(split(rest, '.'), "/");
        std::filesystem::path folder = path_from_text(importer.name).parent_path();
        for (std::size_t level = 1; level < importer.parts.size(); ++level, folder /= "..") {
            if (dots != 0 && dots != level) continue;
            for (const std::string& name : {stem + "__init__.py", stem.substr(0, stem.size() - 1) + ".py"}) {
                const std::filesystem::path path = (folder / path_from_text(name)).lexically_normal();
                if (is_file(path)) return known->second = &sources_->load(path);
            }
        }
        return nullptr;
    }

    /// For a module that is not where its import says.
    [[nodiscard]] std::optional<definition_ref> resolve_in_given(const std::string& full, bool bare) const {
        const std::string name(last_word(full));
        for (const source_file* file : given_) {
            const std::string stem = path_text(path_from_text(file->name).stem());
            const std::size_t found = file->member(nowhere, name);
            if (found == nowhere || !file->definitions[found].is_class) continue;
            if (bare || ("." + full).ends_with(join(word_list{"", stem, name}, ".")))
                return definition_ref{file, found};
        }
        return std::nullopt;
    }

    source_files* sources_;
    std::vector<const source_file*> given_;
    std::map<std::pair<std::string, std::string>, const source_file*> modules_;
};

class sub_cell_search {
public:
    explicit sub_cell_search(name_resolver& names) : names_(&names) {}

    /// Each class is visited once, however often it is used.
    std::vector<definition_ref> entry_methods(definition_ref root) {
        std::vector<definition_ref> entries;
        reach(root);
        while (!open_.empty()) {
            const definition_ref next = open_.front();
            open_.pop_front();
            const std::vector<definition_ref> family = with_bases(next);
            if (const auto entry = next->is_class ? entry_of(family) : std::nullopt) entries.push_back(*entry);
            for (const definition_ref each : family) follow_references(each);
        }
        return entries;
    }

private:
    void reach(definition_ref found) {
        if (reached_.insert(found.key()).second) open_.push_back(found);
    }

    std::vector<definition_ref> with_bases(definition_ref derived) {
        std::vector<definition_ref> family;
        std::set<std::pair<std::string, std::size_t>> seen;
        for (std::vector<definition_ref> stack{derived}; !stack.empty();) {
            const definition_ref next = stack.back();
            stack.pop_back();
            if (!seen.insert(next.key()).second) continue;
            family.push_back(next);
            for (auto base = next->bases.rbegin(); base != next->bases.rend(); ++base) {
                if (const auto found = names_->resolve(next, *base)) stack.push_back(*found);
            }
        }
        return family;
    }

    static std::optional<definition_ref> entry_of(const std::vector<definition_ref>& family) {
        for (const std::string_view name : {"construct", "forward", "__call__"}) {
            for (const definition_ref each : family) {
                const std::size_t found = each.file->member(each.index, name);
                if (found != nowhere) return definition_ref{each.file, found};
            }
        }
        return std::nullopt;
    }

    /// Free functions are followed too, for the classes that they make; their own statements stay out of scope.
    void follow_references(definition_ref outer) {
        const std::vector<definition>& all = outer.file->definitions;
        for (std::size_t i = outer.index; i < all.size() && all[i].lines.first <= outer->lines.last; ++i) {
            for (const std::string& name : all[i].references) {
                const auto found = names_->resolve({outer.file, i}, name);
                if (found && ((*found)->is_class || (*found)->parent == nowhere)) reach(*found);
            }
        }
    }

    name_resolver* names_;
    std::set<std::pair<std::string, std::size_t>> reached_;
    std::deque<definition_ref> open_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
