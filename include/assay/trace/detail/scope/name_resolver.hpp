/// Finds the class or function that a name in Python code stands for.
#pragma once

#include <assay/trace/detail/source/source_file.hpp>

#include <filesystem>
#include <functional>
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

    friend bool operator<(definition_ref a, definition_ref b) noexcept {
        return a.file == b.file ? a.index < b.index : std::less<>()(a.file, b.file);
    }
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
    using query = std::pair<const source_file*, std::string>;  // A name to look for in a file.

    /// A package may hand on a name that it imported, even in a circle.
    std::optional<definition_ref> resolve_import(const source_file& start, std::string_view dotted) {
        std::vector<query> open{{&start, std::string(dotted)}};
        std::set<query> seen;
        for (std::size_t imports = 0; !open.empty(); ++imports) {
            if (imports > longest_import_chain) {
                throw error({start.name}, in_quotes(dotted) + " is handed on by more than the limit of " +
                                              counted(longest_import_chain, "import"));
            }
            for (const auto& [file, name] : std::exchange(open, {})) {
                const std::size_t found = file->member(nowhere, name);
                if (found != nowhere) return definition_ref{file, found};
                for (query& next : origins_of(*file, name)) {
                    if (seen.insert(next).second) open.push_back(std::move(next));
                }
            }
        }
        return std::nullopt;
    }

    /// Where `file` may have imported `name` from.
    std::vector<query> origins_of(const source_file& file, const std::string& name) {
        std::vector<query> origins;
        const auto add = [&](const std::string& full) {
            const std::size_t dot = full.rfind('.');
            const source_file* from = dot == nowhere ? nullptr : find_module(file, full.substr(0, dot + 1));
            if (from != nullptr) origins.emplace_back(from, full.substr(dot + 1));
        };
        if (name.starts_with("self.")) return origins;
        if (file.imports.contains(first_word(name))) add(expand_import(file.imports, name));
        for (const std::string& package : star_imports_found(file)) add(package + name);
        return origins;
    }

    const std::vector<std::string>& star_imports_found(const source_file& importer) {
        const auto [known, added] = star_imports_.try_emplace(&importer);
        if (!added) return known->second;
        for (const std::string& package : importer.star_imports) {
            if (find_module(importer, package) != nullptr) known->second.push_back(package);
        }
        return known->second;
    }

    /// `dotted` is "a.b." or, when relative, "..a.b.".
    const source_file* find_module(const source_file& importer, const std::string& dotted) {
        const auto [known, added] = modules_.try_emplace({&importer, dotted});
        if (!added) return known->second;
        if (dotted.size() > longest_name) return nullptr;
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
    std::map<std::pair<const source_file*, std::string>, const source_file*> modules_;
    std::map<const source_file*, std::vector<std::string>> star_imports_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
