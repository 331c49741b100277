/// Decides which of the paths that a dump recorded is which local file.
#pragma once

#include <assay/trace/mentions.hpp>
#include <assay/trace/source_file.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Says that what was recorded under one folder, or as one file, now lies elsewhere.
struct path_mapping {
    std::string recorded{};
    std::filesystem::path local{};
};

namespace detail::trace {

struct recorded_file {
    std::string name{};
    std::filesystem::path mapped{};  // Empty unless a mapping applies.
    ir_mentions::by_line lines{};
};

class path_matcher {
public:
    path_matcher(const ir_mentions& mentions, const std::vector<path_mapping>& mappings,
                 const std::vector<std::string>& excluded_folders) {
        for (const auto& [path, lines] : mentions.files) {
            const path_parts parts = parts_of(path);
            const std::filesystem::path mapped = apply(mappings, parts);
            if (parts.empty() || (mapped.empty() && lies_in_any(parts, excluded_folders))) continue;
            // Two spellings of one path are one file.
            recorded_file& file = files_[mapped.empty() ? parts : local_parts(identity_of(mapped))];
            file.name = path;
            if (!mapped.empty()) file.mapped = mapped;
            file.lines.insert(lines.begin(), lines.end());
        }
    }

    /// What the dump says of `source`, unless one of `rivals` fits the recorded path better. Throws on a tie.
    [[nodiscard]] const recorded_file* match(const source_file& source,
                                             const std::vector<const source_file*>& rivals) const {
        std::size_t best = 1;
        std::vector<const entry*> found;
        for (const entry& recorded : files_) {
            const std::size_t own = fit(recorded, source);
            const auto fits_better = [&](const source_file* rival) { return fit(recorded, *rival) > own; };
            if (own < best || std::any_of(rivals.begin(), rivals.end(), fits_better)) continue;
            if (recorded.second.mapped.empty() && is_namesake(recorded, source, own)) continue;
            if (own > std::exchange(best, own)) found.clear();
            found.push_back(&recorded);
        }
        if (found.empty()) return nullptr;
        refuse_tie(source, found, rivals);
        return &found.front()->second;
    }

    /// The recorded files that are on this machine: where mapped, where recorded, or below the working folder.
    [[nodiscard]] std::vector<std::filesystem::path> local_files() const {
        std::vector<std::filesystem::path> found;
        for (const auto& [parts, file] : files_) {
            std::filesystem::path path = file.mapped;
            if (path.empty() && !lies_in_any(parts, {"site-packages", "dist-packages", "/usr"})) path = search(parts);
            if (is_file(path)) found.push_back(path);
        }
        return found;
    }

private:
    using entry = std::pair<const path_parts, recorded_file>;

    /// By the longest mapping that applies; empty if none does.
    static std::filesystem::path apply(const std::vector<path_mapping>& mappings, const path_parts& parts) {
        std::filesystem::path mapped;
        std::size_t longest = 0;
        for (const path_mapping& mapping : mappings) {
            const path_parts prefix = parts_of(mapping.recorded);
            const auto [unmatched, rest] = std::mismatch(prefix.begin(), prefix.end(), parts.begin(), parts.end());
            if (unmatched != prefix.end() || prefix.size() < longest) continue;
            if (prefix.empty() && is_absolute(join(parts, "/"))) continue;
            longest = prefix.size();
            mapped = mapping.local;
            for (auto part = rest; part != parts.end(); ++part) mapped /= path_from_text(*part);
        }
        return mapped.lexically_normal();
    }

    static std::filesystem::path search(path_parts parts) {
        for (; !parts.empty(); parts.erase(parts.begin())) {
            std::filesystem::path path = path_from_text(join(parts, "/"));
            if (is_file(path)) return path;
        }
        return {};
    }

    /// 0 for another file. A mapped path is either the file or not; any other fits as far as its ending agrees.
    static std::size_t fit(const entry& recorded, const source_file& source) {
        if (recorded.second.mapped.empty()) return common_ending(recorded.first, source.parts);
        return recorded.first == source.real_parts ? nowhere : 0;
    }

    /// Whether a recorded file shares its last `common` components with `source`, and yet is plainly another file.
    static bool is_namesake(const entry& recorded, const source_file& source, std::size_t common) {
        const path_parts& parts = recorded.first;
        if (common == parts.size() || common == source.parts.size()) return false;
        const auto differing = parts.end() - static_cast<std::ptrdiff_t>(common) - 1;
        // An installed file is known by its whole path within its package.
        const auto holds_packages = [](const std::string& part) {
            return is_one_of(part, {"site-packages", "dist-packages"});
        };
        if (!holds_packages(*differing) && std::any_of(parts.begin(), differing, holds_packages) &&
            std::none_of(differing, parts.end(), holds_packages))
            return true;
        // Quoted lines will show for themselves whether this is the file.
        const auto quoted = [](const auto& each) { return !each.second.text.empty(); };
        if (std::any_of(recorded.second.lines.begin(), recorded.second.lines.end(), quoted)) return false;
        path_parts beside(source.parts.begin(), source.parts.end() - static_cast<std::ptrdiff_t>(common) - 1);
        beside.insert(beside.end(), differing, parts.end());
        return differs_here(parts, source) || differs_here(beside, source);
    }

    static bool differs_here(const path_parts& parts, const source_file& source) {
        const std::filesystem::path path = path_from_text(join(parts, "/"));
        return is_file(path) && lines_of(path) != source.lines;
    }

    static void refuse_tie(const source_file& source, const std::vector<const entry*>& found,
                           const std::vector<const source_file*>& rivals) {
        const std::string advice = "; say which with --map RECORDED=LOCAL";
        std::vector<std::string> names;
        names.reserve(found.size());
        for (const entry* each : found) names.push_back(each->second.name);
        if (found.size() > 1) throw error({source.name}, "it could be any of the recorded " + listed(names) + advice);
        for (const source_file* rival : rivals) {
            if (rival == &source || fit(*found.front(), *rival) != fit(*found.front(), source)) continue;
            throw error({source.name}, "the recorded " + names.front() + " could be this or " + rival->name + advice);
        }
    }

    std::map<path_parts, recorded_file> files_;
};

}  // namespace detail::trace
}  // namespace assay::inline ASSAY_ABI
