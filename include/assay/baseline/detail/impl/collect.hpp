/// The bodies of baseline/collect.hpp.
#pragma once

#include <assay/baseline/collect.hpp>
#include <assay/baseline/detail/fields/collected_table.hpp>
#include <assay/core/detail/parallel.hpp>

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// What is known of one log before the table has its columns.
struct collected_log {
    row described;
    std::vector<extracted_value> values;

    /// Throws, and adds nothing, if one value would take another's column.
    void add(std::vector<extracted_value> more) {
        std::vector<std::string_view> names;
        for (const auto* list : {&values, &more}) {
            for (const extracted_value& each : *list) names.emplace_back(each.column.name);
        }
        std::sort(names.begin(), names.end());
        if (const auto twice = std::adjacent_find(names.begin(), names.end()); twice != names.end()) {
            throw error("two columns are called " + in_quotes(*twice));
        }
        values.insert(values.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
    }

    [[nodiscard]] bool has(const std::string& name) const {
        return std::any_of(values.begin(), values.end(), [&](const extracted_value& each) {
            return each.column.name == input_column_name(name) && each.value.known();
        });
    }
};

/// A log's row as far as its path tells it.
inline collected_log identify(const found_log& log, const std::vector<std::string>& axes) {
    collected_log made{{log.path}, {{{"path"}, log.path}, {{"example"}, log.test}}};
    for (const std::string& name : axes) {
        const auto given = log.platform.find(name);
        made.values.push_back({{input_column_name(name)}, given == log.platform.end() ? value() : given->second, true});
    }
    return made;
}

inline collected_log collect_one(const log_listing& listing, const found_log& log,
                                 function_ref<extraction(const std::filesystem::path&)> extract,
                                 const std::vector<std::string>& required) {
    collected_log made = identify(log, listing.axes);
    try {
        extraction found = extract(listing.root / path_from_text(log.path));
        made.add(std::move(found.values));
        for (const std::string& name : required) {
            if (!made.has(name)) found.failures.push_back(name + " is required, but the log lacks it");
        }
        if (!found.failures.empty()) made.described = {log.path, verdict::fail, join(found.failures, "; ")};
    } catch (const error& problem) {
        made.described = {log.path, verdict::error, problem.what()};
    }
    return made;
}

ASSAY_API summary collect(const log_listing& listing, extraction of_no_lines,
                          function_ref<extraction(const std::filesystem::path&)> extract, writer_ref writer,
                          const collect_options& options) {
    if (listing.logs.empty() && listing.unreadable.empty()) {
        throw error({path_text(listing.root)}, "no file in it is named like a log");
    }
    collected_log blank = identify({}, listing.axes);
    blank.add(std::move(of_no_lines.values));
    collected_table table(std::move(blank.values));
    parallel_in_order(
        listing.logs.size(), options.threads,
        [&](std::size_t i) { return collect_one(listing, listing.logs[i], extract, options.required); },
        [&](std::size_t i, collected_log log) {
            table.add(std::move(log.described), std::move(log.values));
            if (options.progress) options.progress(i + 1, listing.logs.size());
        });
    for (const unreadable_folder& folder : listing.unreadable) {
        table.add({folder.path, verdict::error, folder.problem}, identify({folder.path, folder.path}, {}).values);
    }
    summary totals;
    const std::string tree = path_text(listing.root);
    std::move(table).write({.job = "collect", .settings = {{"tree", tree}}, .subject = tree}, totals, writer);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
