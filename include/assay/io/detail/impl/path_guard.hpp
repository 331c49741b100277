/// The bodies of io/path_guard.hpp.
#pragma once

#include <assay/io/detail/files/same_file.hpp>
#include <assay/io/detail/files/tree_walk.hpp>
#include <assay/io/path_guard.hpp>

#include <string>

namespace assay::inline ASSAY_ABI {
namespace detail {

inline bool starts_like_a_report(const std::filesystem::path& path) {
    std::string start(4096, '\0');
    start.resize(file::open(path).read(start.data(), start.size()));
    return start.empty() || start.starts_with(R"({"schema": )") ||
           contains(start.substr(0, start.find('\n')), "name,verdict,message");
}

/// Whether a job could take this file for an input. Of the endings that reports have, jobs search folders only for
/// .csv and .json, but a link may lead to any file. An earlier report is no input, so that a run can be repeated.
inline bool may_hold_input_data(const std::filesystem::path& written) {
    std::error_code absent;
    if (!std::filesystem::is_regular_file(written, absent)) return false;
    const std::filesystem::path real = behind_links(written).value_or(written);
    const bool searched = is_one_of_ignoring_case(path_text(real.extension()), {".csv", ".json"});
    const bool linked =
        real.extension() != written.extension() || std::filesystem::hard_link_count(written, absent) > 1;
    return (searched || linked) && !starts_like_a_report(written);
}

inline void refuse_same_file(const std::filesystem::path& input, const std::filesystem::path& written) {
    if (!same_file(input, written)) return;
    const std::string alias = input == written ? "" : " (" + path_text(input) + ")";
    throw error({path_text(written)}, "this is an input" + alias + ", so it cannot also be an output");
}

/// Links are followed, as the jobs follow them.
inline void refuse_file_within(const std::filesystem::path& input, const std::filesystem::path& written) {
    if (!is_folder(entry_kind_of(input))) return;
    for (tree_walk walk(path_text(input), folder_links::once); const auto folder = walk.next();) {
        for (const folder_entry& each : folder->entries) {
            if (!same_file(written, path_from_text(path_in(folder->path, each.name)))) continue;
            throw error({path_text(written)},
                        "this is a file of the input " + path_text(input) + ", so it cannot also be an output");
        }
    }
}

}  // namespace detail

ASSAY_API void path_guard::reads(const std::filesystem::path& input) {
    if (input.empty()) return;
    for (const std::filesystem::path& each : outputs_) detail::refuse_same_file(input, each);
    for (const std::filesystem::path& each : outputs_that_hold_data_) detail::refuse_file_within(input, each);
    inputs_.push_back(input);
}

ASSAY_API void path_guard::writes(const std::filesystem::path& written) {
    for (const std::filesystem::path& input : inputs_) detail::refuse_same_file(input, written);
    for (const std::filesystem::path& other : outputs_) {
        if (!detail::same_file(other, written)) continue;
        const std::string alias = other == written ? "" : ", also as " + detail::path_text(other);
        throw error({detail::path_text(written)}, "this file would be written twice" + alias);
    }
    outputs_.push_back(written);
}

ASSAY_API void path_guard::writes_report(const std::filesystem::path& written) {
    writes(written);
    if (!detail::may_hold_input_data(written)) return;
    for (const std::filesystem::path& input : inputs_) detail::refuse_file_within(input, written);
    outputs_that_hold_data_.push_back(written);
}

}  // namespace assay::inline ASSAY_ABI
