/// Decides which of the paths that a dump recorded is which source file.
///
/// A mapped path is either the file or not. Any other goes to the source with which it shares the most last components.
#pragma once

#include <assay/trace/detail/scope/recorded_files.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

class path_matcher {
public:
    path_matcher(const recorded_files& recorded, const std::vector<const source_file*>& sources)
        : recorded_(&recorded.all()) {
        for (const source_file* source : sources) {
            for (const bool any_case : {false, true}) add(*source, any_case);
        }
        for (const entry& file : *recorded_) {
            if (!file.second.mapped.empty()) continue;
            const std::vector<std::size_t> shared = endings_of(file.first, ignores_case(file.first));
            if (!shared.empty()) endings_[shared.back()].recorded.push_back(&file);
        }
    }

    /// What the dump says of one of the sources, if anything. Throws on a tie.
    [[nodiscard]] const recorded_file* match(const source_file& source) const {
        const auto mapped = recorded_->find(source.real_parts);
        if (mapped != recorded_->end() && !mapped->second.mapped.empty()) return &mapped->second;
        const std::vector<std::size_t> exact = endings_of(source.parts, false);
        const std::vector<std::size_t> any_case = endings_of(source.parts, true);
        for (std::size_t common = source.parts.size(); common > 0; --common) {
            std::vector<candidate> found;
            for (const std::size_t index : {exact[common - 1], any_case[common - 1]}) {
                for (const entry* file : endings_[index].recorded) {
                    if (!is_namesake(*file, source, common)) found.push_back({&file->second, &endings_[index]});
                }
            }
            if (!found.empty()) return only_one(found, source);
        }
        return nullptr;
    }

private:
    using entry = recorded_files::by_path::value_type;

    /// Some last components of the sources' paths.
    struct ending {
        std::vector<const source_file*> sources;
        std::vector<const entry*> recorded;  // Those that share no longer ending with any source.
    };

    struct candidate {
        const recorded_file* file;
        const ending* shared;
    };

    void add(const source_file& source, bool any_case) {
        std::size_t index = any_case ? 1 : 0;
        for (std::size_t i = source.parts.size(); i-- > 0;) {
            const std::string& part = source.parts[i];
            index = longer_.try_emplace({index, any_case ? lower_case(part) : part}, endings_.size()).first->second;
            if (index == endings_.size()) endings_.emplace_back();
            endings_[index].sources.push_back(&source);
        }
    }

    /// The endings that `parts` shares with a source, from the shortest.
    [[nodiscard]] std::vector<std::size_t> endings_of(const path_parts& parts, bool any_case) const {
        std::vector<std::size_t> shared;
        std::size_t index = any_case ? 1 : 0;
        for (std::size_t i = parts.size(); i-- > 0;) {
            const auto next = longer_.find({index, any_case ? lower_case(parts[i]) : parts[i]});
            if (next == longer_.end()) break;
            shared.push_back(index = next->second);
        }
        return shared;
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

    static const recorded_file* only_one(const std::vector<candidate>& found, const source_file& source) {
        const std::string advice = "; say which with --map RECORDED=LOCAL";
        std::vector<std::string> names;
        names.reserve(found.size());
        for (const candidate& each : found) names.push_back(each.file->name);
        std::sort(names.begin(), names.end());
        if (found.size() > 1) throw error({source.name}, "it could be any of the recorded " + listed(names) + advice);
        for (const source_file* rival : found.front().shared->sources) {
            if (rival == &source) continue;
            throw error({source.name}, "the recorded " + names.front() + " could be this or " + rival->name + advice);
        }
        return found.front().file;
    }

    const recorded_files::by_path* recorded_;
    std::vector<ending> endings_{2};  // The first two are empty: one starts the exact endings, one those in any case.
    std::map<std::pair<std::size_t, std::string>, std::size_t> longer_;  // By an ending and the component before it.
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
