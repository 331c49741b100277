/// Finds a Python class's entry method and those of its sub-cells, by the class names that its methods use.
#pragma once

#include <assay/trace/detail/scope/name_resolver.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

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
        if (reached_.insert(found).second) open_.push_back(found);
    }

    /// In the order in which Python looks for a method: a class before its bases, and those from left to right.
    std::vector<definition_ref> with_bases(definition_ref derived) {
        std::vector<definition_ref> family;
        std::set<definition_ref> seen;
        add_bases_first(derived, seen, family);
        std::reverse(family.begin(), family.end());
        return family;
    }

    void add_bases_first(definition_ref next, std::set<definition_ref>& seen, std::vector<definition_ref>& family) {
        if (!seen.insert(next).second) return;
        if (seen.size() - 1 > most_bases) {
            throw error({next.file->name, next->lines.first}, "a class derived from " + next->name +
                                                                  " has more than the limit of " +
                                                                  std::to_string(most_bases) + " base classes");
        }
        const std::vector<definition_ref>& bases = bases_of(next);
        for (std::size_t i = bases.size(); i-- > 0;) add_bases_first(bases[i], seen, family);
        family.push_back(next);
    }

    const std::vector<definition_ref>& bases_of(definition_ref derived) {
        const auto [known, added] = bases_.try_emplace(derived);
        if (!added) return known->second;
        std::set<definition_ref> seen;
        for (const std::string& name : derived->bases) {
            const auto found = names_->resolve(derived, name);
            if (found && seen.insert(*found).second) known->second.push_back(*found);
        }
        return known->second;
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
        if (!followed_.insert(outer).second) return;
        const std::vector<definition>& all = outer.file->definitions;
        for (std::size_t i = outer.index; i < all.size() && all[i].lines.first <= outer->lines.last; ++i) {
            for (const std::string& name : all[i].references) {
                const auto found = names_->resolve({outer.file, i}, name);
                if (found && ((*found)->is_class || (*found)->parent == nowhere)) reach(*found);
            }
        }
    }

    name_resolver* names_;
    std::set<definition_ref> reached_;
    std::set<definition_ref> followed_;
    std::map<definition_ref, std::vector<definition_ref>> bases_;
    std::deque<definition_ref> open_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
