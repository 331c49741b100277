/// The bodies of write/core_formats.hpp.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/write/core_formats.hpp>
#include <assay/write/csv.hpp>
#include <assay/write/html.hpp>
#include <assay/write/json.hpp>
#include <assay/write/junit.hpp>
#include <assay/write/svg.hpp>

#include <set>

namespace assay::inline ASSAY_ABI {
namespace detail {

template <class Writer, class... Options>
auto maker_of(const Options&... options) {
    return [options...](output destination) -> any_writer { return Writer(std::move(destination), options...); };
}

inline const report_format* format_of_file(const std::vector<report_format>& formats, const std::string& path) {
    for (const report_format& each : formats) {
        if (!each.ending.empty() && ends_with_ignoring_case(path, each.ending)) return &each;
    }
    return nullptr;
}

/// The formats' names or endings, for a message.
inline std::string format_choices(const std::vector<report_format>& formats, std::string report_format::*member) {
    std::set<std::string> distinct;
    for (const report_format& each : formats) distinct.insert(each.*member);
    distinct.erase("");
    return join(distinct, ", ");
}

}  // namespace detail

ASSAY_API core_report_formats::core_report_formats(const format_options& options) {
    add({"pretty", "", detail::maker_of<pretty_writer>(options.pretty)});
    add({"csv", ".csv", detail::maker_of<csv_writer>()});
    add({"junit", ".xml", detail::maker_of<junit_writer>()});
    add({"json", ".json", detail::maker_of<json_writer>()});
    add({"markdown", ".md", detail::maker_of<markdown_writer>(options.markdown)});
    add({"", ".html", detail::maker_of<html_writer>()});
    if (options.charts) add({"", ".svg", detail::maker_of<svg_writer>()});
}

ASSAY_API bool core_report_formats::knows_ending(const std::filesystem::path& path) const {
    return detail::format_of_file(formats_, detail::path_text(path)) != nullptr;
}

ASSAY_API any_writer core_report_formats::open(const std::filesystem::path& path) const {
    const std::string name = detail::path_text(path);
    if (const auto* found = detail::format_of_file(formats_, name)) return found->make(output::atomic_file(path));
    throw error({name}, "the ending picks the format, and must be one of " +
                            detail::format_choices(formats_, &report_format::ending));
}

ASSAY_API any_writer core_report_formats::open(std::string_view name, output destination) const {
    for (const report_format& each : formats_) {
        if (!name.empty() && each.name == name) return each.make(std::move(destination));
    }
    throw error("the format must be one of " + detail::format_choices(formats_, &report_format::name) + "; found " +
                detail::in_quotes(name));
}

}  // namespace assay::inline ASSAY_ABI
