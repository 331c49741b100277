#include <assay/core/detail/strings.hpp>
#include <assay/io/detail/files/same_file.hpp>

#include "path_guard.hpp"

#include <sys/stat.h>

#include <optional>
#include <set>
#include <string>
#include <utility>

namespace cli {
namespace {

namespace fs = std::filesystem;

using file_identity = std::pair<dev_t, ino_t>;

std::optional<file_identity> identity_of(const fs::path& path) {
    struct ::stat found {};
    if (::stat(path.c_str(), &found) != 0) return std::nullopt;
    return file_identity{found.st_dev, found.st_ino};
}

/// Links are followed, as the jobs follow them.
bool lies_within(const fs::path& folder, const fs::path& file) {
    const auto wanted = identity_of(file);
    std::set<std::optional<file_identity>> entered;
    for (std::vector<fs::path> waiting{folder}; !waiting.empty();) {
        const fs::path next = std::move(waiting.back());
        waiting.pop_back();
        const auto identity = identity_of(next);
        if (identity == wanted) return true;
        std::error_code problem;
        if (!fs::is_directory(next, problem) || !entered.insert(identity).second) continue;
        for (fs::directory_iterator entry(next, problem), end; !problem && entry != end; entry.increment(problem)) {
            waiting.push_back(entry->path());
        }
    }
    return false;
}

bool starts_like_our_report(const fs::path& path) {
    std::string start(4096, '\0');
    start.resize(assay::detail::file::open(path).read(start.data(), start.size()));
    return start.empty() || start.starts_with(R"({"schema": )") ||
           assay::detail::contains(start.substr(0, start.find('\n')), "name,verdict,message");
}

/// Of the endings that reports have, jobs look in folders only for these two. A link may lead to any file.
/// What an earlier run wrote is no input, so that a command can be repeated.
bool may_be_found_by_a_job(const fs::path& output) {
    using assay::detail::ends_with_ignoring_case;
    std::error_code absent;
    if (!fs::is_regular_file(output, absent)) return false;
    const fs::path real = assay::detail::behind_links(output).value_or(output);
    const bool data = ends_with_ignoring_case(real.native(), ".csv") || ends_with_ignoring_case(real.native(), ".json");
    const bool disguised = real.extension() != output.extension() || fs::hard_link_count(output, absent) > 1;
    return (data || disguised) && !starts_like_our_report(output);
}

void refuse_if_same(const fs::path& input, const fs::path& output) {
    if (!assay::detail::same_file(input, output)) return;
    const std::string alias = input == output ? "" : " (" + input.native() + ")";
    throw assay::error({output}, "this is an input" + alias + ", so it cannot also be an output");
}

void refuse_if_within(const fs::path& input, const fs::path& output) {
    if (!lies_within(input, output)) return;
    throw assay::error({output}, "this is a file of the input " + input.native() + ", so it cannot also be an output");
}

}  // namespace

void path_guard::reads(const fs::path& input) {
    if (input.empty()) return;
    for (const fs::path& output : outputs_) refuse_if_same(input, output);
    for (const fs::path& output : possible_inputs_) refuse_if_within(input, output);
    inputs_.push_back(input);
}

void path_guard::writes(const fs::path& output) {
    for (const fs::path& input : inputs_) refuse_if_same(input, output);
    for (const fs::path& other : outputs_) {
        if (!assay::detail::same_file(other, output)) continue;
        const std::string alias = other == output ? "" : ", also as " + other.native();
        throw assay::error({output}, "this file would be written twice" + alias);
    }
    outputs_.push_back(output);
}

void path_guard::writes_report(const fs::path& output) {
    writes(output);
    if (!may_be_found_by_a_job(output)) return;
    for (const fs::path& input : inputs_) refuse_if_within(input, output);
    possible_inputs_.push_back(output);
}

}  // namespace cli
