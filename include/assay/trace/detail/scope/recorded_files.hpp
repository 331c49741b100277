/// The files that a dump recorded, each under one spelling, and where the user's mappings put them.
#pragma once

#include <assay/trace/detail/source/source_file.hpp>
#include <assay/trace/ir_mentions.hpp>
#include <assay/trace/trace_options.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

struct recorded_file {
    std::string name{};
    std::filesystem::path mapped{};  // Empty unless a mapping applies.
    ir_mentions::by_line lines{};
};

class recorded_files {
public:
    /// A mapped file is known by its real local path, any other by the recorded one.
    using by_path = std::map<path_parts, recorded_file>;

    recorded_files(const ir_mentions& mentions, const trace_options& options) {
        for (const path_mapping& mapping : options.path_mappings) unused_mappings_.insert(mapping.recorded);
        for (const auto& [path, lines] : mentions.files) {
            const path_parts parts = parts_of(path);
            const std::filesystem::path mapped = apply(options.path_mappings, parts);
            if (parts.empty() || (mapped.empty() && lies_in_any(parts, options.excluded_folders))) continue;
            recorded_file& file = files_[mapped.empty() ? parts : local_parts(identity_of(mapped))];
            file.name = path;
            if (!mapped.empty()) file.mapped = mapped;
            file.lines.insert(lines.begin(), lines.end());
        }
    }

    [[nodiscard]] const by_path& all() const noexcept { return files_; }
    [[nodiscard]] const std::set<std::string>& unused_mappings() const noexcept { return unused_mappings_; }

    /// Those with functions that are on this machine: where mapped, where recorded, or below the working folder.
    [[nodiscard]] std::vector<std::filesystem::path> found_here() const {
        std::vector<std::filesystem::path> found;
        for (const auto& [parts, file] : files_) {
            std::filesystem::path path = file.mapped;
            if (path.empty() && !lies_in_any(parts, {"site-packages", "dist-packages", "/usr"})) path = search(parts);
            if (has_functions(language_of(path)) && is_file(path)) found.push_back(path);
        }
        return found;
    }

private:
    /// By the longest mapping that applies; empty if none does.
    std::filesystem::path apply(const std::vector<path_mapping>& mappings, const path_parts& parts) {
        const auto agree = [&](const std::string& a, const std::string& b) {
            return ignores_case(parts) ? equal_ignoring_case(a, b) : a == b;
        };
        std::filesystem::path mapped;
        std::size_t longest = 0;
        for (const path_mapping& mapping : mappings) {
            const path_parts prefix = parts_of(mapping.recorded);
            const auto [unmatched, rest] =
                std::mismatch(prefix.begin(), prefix.end(), parts.begin(), parts.end(), agree);
            if (unmatched != prefix.end() || (prefix.empty() && is_absolute(join(parts, "/")))) continue;
            unused_mappings_.erase(mapping.recorded);
            if (prefix.size() < longest) continue;
            longest = prefix.size();
            mapped = mapping.local;
            for (auto part = rest; part != parts.end(); ++part) mapped /= path_from_text(*part);
        }
        return mapped.lexically_normal();
    }

    /// The whole path, or else the longest of its endings that is a file.
    static std::filesystem::path search(std::span<const std::string> parts) {
        constexpr std::size_t longest_ending = 64;
        for (; !parts.empty(); parts = parts.last((std::min)(parts.size() - 1, longest_ending))) {
            std::filesystem::path path = path_from_text(join(parts, "/"));
            if (is_file(path)) return path;
        }
        return {};
    }

    by_path files_;
    std::set<std::string> unused_mappings_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
