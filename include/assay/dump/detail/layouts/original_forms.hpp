/// A converted model stores tensors under other names and in other forms. Against the model that it was converted from,
/// they are shown as that model has them.
#pragma once

#include <assay/dump/layout.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Its names are those within the file, before a tree puts the file's path in front.
struct original_form {
    std::string stored_name{};
    std::vector<std::string> names{};  ///< What the original may be called. None if the converter made the tensor.
    std::function<tensor()> read{};
    std::vector<std::string> absorbed{};  ///< Other entries that are part of it, such as its scales.
};

/// Takes each original form that pairs with one of `others` where the stored form does not.
inline void use_original_forms(std::vector<dump_entry>& entries, const std::vector<dump_entry>& others) {
    if (std::none_of(entries.begin(), entries.end(), [](const dump_entry& each) { return each.original != nullptr; }))
        return;
    std::unordered_set<std::string_view> other_names;
    for (const dump_entry& other : others) other_names.insert(other.name);
    std::set<std::string> absorbed;
    bool any_used = false;
    for (dump_entry& entry : entries) {
        if (!entry.original || !entry.name.ends_with(entry.original->stored_name)) continue;
        const original_form& form = *entry.original;
        const std::string prefix = entry.name.substr(0, entry.name.size() - form.stored_name.size());
        const auto pairs = [&](const std::string& name) { return other_names.contains(prefix + name); };
        const auto found = std::find_if(form.names.begin(), form.names.end(), pairs);
        if (found == form.names.end() ||
            (pairs(form.stored_name) && std::all_of(form.absorbed.begin(), form.absorbed.end(), pairs)))
            continue;
        for (const std::string& name : form.absorbed) absorbed.insert(prefix + name);
        if (*found != form.stored_name)
            entry.origin =
                std::make_shared<const tensor_origin>(tensor_origin{.hint = "it is stored as " + form.stored_name});
        entry.name = prefix + *found;
        entry.read = form.read;
        any_used = true;
    }
    if (!any_used) return;
    std::erase_if(entries, [&](const dump_entry& entry) { return absorbed.contains(entry.name); });
    for (dump_entry& entry : entries)
        entry.optional = entry.optional || (entry.original && entry.original->names.empty());
}

/// The first two `runs` go by each other, and the rest by the second.
inline void use_original_forms(std::vector<dump_listing>& runs) {
    for (std::size_t run = 0; run < runs.size(); ++run)
        use_original_forms(runs[run].entries, runs[run == 1 ? 0 : 1].entries);
}

}  // namespace assay::inline ASSAY_ABI::detail
