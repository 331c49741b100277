/// The collect job: a row for each log of a tree, with what an extractor finds in it.
///
///     assay::collect_logs(assay::find_logs("runs", assay::glob_naming({"*.log"})),
///                         assay::regex_extractor({{.name = "loss", .regex = R"(loss=(\S+))"}}),
///                         assay::csv_writer(std::cout));
///
/// Logs are streamed. Rows wait until the last log is read, since any log may add a column. Standard library only.
#pragma once

#include <assay/baseline/collected_table.hpp>
#include <assay/baseline/discovery.hpp>
#include <assay/baseline/extractor.hpp>
#include <assay/core/parallel.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct collect_options {
    std::vector<std::string> required{};  ///< Columns without which a log fails.
    std::size_t threads = 0;              ///< 0 is one a core.
    progress_callback progress{};
};

namespace detail::baseline {

struct collected_log {
    row described;
    std::vector<extracted_value> values;

    void add(std::vector<extracted_value> more) {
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

inline collected_table empty_table(const log_listing& listing, extraction of_no_lines) {
    collected_log blank = identify({}, listing.axes);
    blank.add(std::move(of_no_lines.values));
    std::set<std::string> names;
    for (const extracted_value& each : blank.values) {
        if (!names.insert(each.column.name).second)
            throw error("two columns are called " + in_quotes(each.column.name));
    }
    return collected_table(std::move(blank.values));
}

template <class Extractor>
collected_log collect_one(const log_listing& listing, const found_log& log, const Extractor& extractor,
                          const collect_options& options) {
    collected_log made = identify(log, listing.axes);
    try {
        extraction found = extract_log(listing.root / path_from_text(log.path), extractor);
        made.add(std::move(found.values));
        for (const std::string& name : options.required) {
            if (!made.has(name)) found.failures.push_back(name + " is required, but the log lacks it");
        }
        if (!found.failures.empty()) made.described = {log.path, verdict::fail, join(found.failures, "; ")};
    } catch (const error& problem) {
        made.described = {log.path, verdict::error, problem.what()};
    }
    return made;
}

}  // namespace detail::baseline

/// A log that lacks something required fails. One that cannot be read is an error row, and so is such a folder.
template <log_extractor Extractor>
summary collect_logs(const log_listing& listing, const Extractor& extractor, writer_ref writer,
                     const collect_options& options = {}) {
    using namespace detail::baseline;
    if (listing.logs.empty() && listing.unreadable.empty()) {
        throw error({detail::path_text(listing.root)}, "no file in it is named like a log");
    }
    collected_table table = empty_table(listing, extractor.result());
    detail::parallel_in_order(
        listing.logs.size(), options.threads,
        [&](std::size_t i) { return collect_one(listing, listing.logs[i], extractor, options); },
        [&](std::size_t i, collected_log log) {
            table.add(std::move(log.described), std::move(log.values));
            if (options.progress) options.progress(i + 1, listing.logs.size());
        });
    for (const unreadable_folder& folder : listing.unreadable) {
        table.add({folder.path, verdict::error, folder.cause}, identify({folder.path, folder.path}, {}).values);
    }
    summary totals;
    std::move(table).write({.job = "collect", .settings = {{"tree", detail::path_text(listing.root)}}}, totals, writer);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
