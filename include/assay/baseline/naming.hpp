/// How logs and baselines are named, and which baseline serves a platform. Standard library only.
///
///     const assay::dotted_naming naming{.stem = "gemm", .ending = ".npy"};
///     assay::find_baseline("tests/data", {{"os", "linux"}, {"device", "gpu"}}, naming);
///     // The first that exists of gemm.linux.gpu.npy, gemm.linux.npy, gemm.gpu.npy and gemm.npy.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>
#include <assay/io/detail/files/file.hpp>

#include <concepts>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// A value for each axis, such as {{"os", "linux"}}. An axis that is absent means "any".
using platform = std::map<std::string, std::string>;

/// Enough to list the logs of a tree. A `path` leads from the tree's root to a file, with forward slashes.
template <class Naming>
concept log_naming = requires(const Naming naming, std::string_view path) {
    { naming.axis_names() } -> std::same_as<std::vector<std::string>>;
    { naming.marks_test(path) } -> std::same_as<bool>;                // Does this file make its folder a test?
    { naming.parse(path) } -> std::same_as<std::optional<platform>>;  // Nothing for a file that is no log.
};

/// Also enough to choose a baseline, and to name a new one.
template <class Naming>
concept baseline_naming = log_naming<Naming> && requires(const Naming naming, const platform& run) {
    { naming.candidates(run) } -> std::same_as<std::vector<std::string>>;  // File names, the best first.
    { naming.new_name(run) } -> std::same_as<std::string>;
};

struct naming_axis {
    std::string name{};
    std::vector<std::string> values{};  ///< Empty allows any word; a file name must then give the axes before it too.
};

/// `stem[.value]...ending`: an optional value for each axis, in order. An earlier axis outranks all later ones.
struct dotted_naming {
    std::string stem = "baseline";
    std::string ending = ".txt";
    std::vector<naming_axis> axes{
        {"os", {"windows", "linux", "macos"}}, {"flavor", {"debug", "release"}}, {"device", {"cpu", "gpu"}}};
    std::string marker{};  ///< The file that makes its folder a test. If empty, any baseline does.

    [[nodiscard]] std::vector<std::string> axis_names() const {
        std::vector<std::string> names;
        names.reserve(axes.size());
        for (const naming_axis& each : axes) names.push_back(each.name);
        return names;
    }

    [[nodiscard]] bool marks_test(std::string_view path) const {
        return marker.empty() ? parse(path).has_value() : last_part(path) == marker;
    }

    [[nodiscard]] std::optional<platform> parse(std::string_view path) const {
        std::string_view file_name = last_part(path);
        if (!file_name.starts_with(stem)) return std::nullopt;
        file_name.remove_prefix(stem.size());
        if (!file_name.ends_with(ending)) return std::nullopt;
        file_name.remove_suffix(ending.size());
        const std::vector<std::string_view> parts = detail::split(file_name, '.');
        platform found;
        std::size_t next = 1;
        for (const naming_axis& each : axes) {
            if (next == parts.size()) break;
            if (const auto known = spelling_of(each, parts[next]); known == parts[next])
                found[each.name] = parts[next++];
        }
        if (!parts.front().empty() || next != parts.size()) return std::nullopt;
        return found;
    }

    [[nodiscard]] std::vector<std::string> candidates(const platform& run) const {
        std::vector<std::string> names{stem};
        for (const std::string& value : values_of(run)) {
            std::vector<std::string> refined;
            for (const std::string& name : names) {
                refined.push_back(std::string(name).append(".").append(value));
                refined.push_back(name);
            }
            names = std::move(refined);
        }
        for (std::string& name : names) name += ending;
        return names;
    }

    [[nodiscard]] std::string new_name(const platform& run) const { return candidates(run).front(); }

private:
    static constexpr std::size_t most_axes = 12;  // Each doubles the names to try.
    static constexpr std::string_view separators = "./\\";

    static std::string_view last_part(std::string_view path) noexcept { return path.substr(path.rfind('/') + 1); }

    static std::optional<std::string_view> spelling_of(const naming_axis& along, std::string_view value) {
        if (value.empty() || value.find_first_of(separators) != std::string_view::npos) return std::nullopt;
        for (const std::string& known : along.values) {
            if (detail::equal_ignoring_case(known, value)) return known;
        }
        return along.values.empty() ? std::optional(value) : std::nullopt;
    }

    /// A misspelt platform must not fall back on a general baseline in silence.
    [[nodiscard]] std::vector<std::string> values_of(const platform& run) const {
        platform unused = run;
        std::vector<std::string> values;
        for (const naming_axis& each : axes) {
            const auto given = unused.extract(each.name);
            if (given.empty() || given.mapped().empty()) continue;
            const auto known = spelling_of(each, given.mapped());
            if (!known) {
                const bool word = given.mapped().find_first_of(separators) == std::string::npos;
                const std::string wanted = word ? detail::join(each.values, " or ") : "a word without dots or slashes";
                throw error(each.name + ": expected " + wanted + ", found " + detail::in_quotes(given.mapped()));
            }
            values.emplace_back(*known);
        }
        if (values.size() > most_axes) {
            throw error("the platform has more than the limit of " + std::to_string(most_axes) + " axes");
        }
        if (unused.empty()) return values;
        throw error("baseline names have no axis " + detail::in_quotes(unused.begin()->first) + "; they have " +
                    detail::join(axis_names(), ", "));
    }
};

/// The baseline in `folder` that serves `run` best, if there is one.
template <baseline_naming Naming = dotted_naming>
std::optional<std::filesystem::path> find_baseline(const std::filesystem::path& folder, const platform& run,
                                                   const Naming& naming = {}) {
    for (const std::string& name : naming.candidates(run)) {
        std::filesystem::path path = folder / detail::path_from_text(name);
        // A broken link still counts: reading it then fails, where passing it over would use the wrong baseline.
        std::error_code absent;
        if (std::filesystem::exists(std::filesystem::symlink_status(path, absent))) return path;
    }
    return std::nullopt;
}

/// As find_baseline(), but when there is none it throws, and lists the names that it tried.
template <baseline_naming Naming = dotted_naming>
std::filesystem::path require_baseline(const std::filesystem::path& folder, const platform& run,
                                       const Naming& naming = {}) {
    if (auto found = find_baseline(folder, run, naming)) return *found;
    throw error({detail::path_text(folder)}, "there is no baseline; an update would create " + naming.new_name(run) +
                                                 ". Looked for " + detail::join(naming.candidates(run), ", "));
}

}  // namespace assay::inline ASSAY_ABI
