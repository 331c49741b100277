/// Which ranks and steps a run compares, and the settings that say so in its report.
#pragma once

#include <assay/dump/detail/report/rows.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>
#include <assay/dump/mindspore_layout.hpp>
#include <assay/dump/plain_layout.hpp>
#include <assay/dump/shard.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// By the first layout that recognizes `root`: the caller's, then the built-in ones.
inline std::vector<dump_part> parts_of(const std::filesystem::path& root, const dump_options& options) {
    std::error_code problem;
    if (!std::filesystem::exists(std::filesystem::status(root, problem)))
        throw error({path_text(root)}, "cannot read: " + problem.message());
    for (const any_layout& layout : options.layouts) {
        if (layout.recognizes(root)) return layout.parts(root);
    }
    const std::vector<dump_part> found = mindspore_layout::parts(root);
    return found.empty() ? plain_layout{options.layouts}.parts(root) : found;
}

class dump_plan {
public:
    using both_sides = std::array<std::vector<dump_part>, 2>;  ///< Actual, then expected.

    dump_plan(const std::array<std::filesystem::path, 2>& roots, const dump_options& options)
        : settings_(options.settings) {
        if (!is_finite(options.min_paired) || options.min_paired < 0 || options.min_paired > 1)
            throw error("the least share to pair must be from 0% to 100%");
        for (std::size_t side = 0; side < 2; ++side) {
            for (dump_part& part : parts_of(roots[side], options)) {
                has_statistics_ = has_statistics_ || part.has_statistics;
                parts_[{part.step, part.rank}][side].push_back(std::move(part));
            }
        }
        record_choices(roots, options);
        keep_chosen(options);
        record_parts();
        if (options.shard) keep_share(*options.shard);
    }

    /// In the report's order: by step, then rank.
    [[nodiscard]] const std::map<part_key, both_sides>& parts() const noexcept { return parts_; }

    /// The same in every shard of one run.
    [[nodiscard]] const std::vector<field>& settings() const noexcept { return settings_; }

    /// Of all parts, chosen or not, so that every shard has the same columns.
    [[nodiscard]] bool has_statistics() const noexcept { return has_statistics_; }

private:
    using numbers = std::set<std::int64_t>;
    using coordinate = std::optional<std::int64_t> part_key::*;

    /// Of one side, or of either.
    [[nodiscard]] numbers numbers_of(coordinate which, std::optional<std::size_t> side = {}) const {
        numbers found;
        for (const auto& [key, sides] : parts_) {
            if (const auto number = key.*which; number && (!side || !sides[*side].empty())) found.insert(*number);
        }
        return found;
    }

    [[nodiscard]] std::string contents(std::optional<std::size_t> side = {}) const {
        return numbers_text("rank", numbers_of(&part_key::rank, side)) + " and " +
               numbers_text("step", numbers_of(&part_key::step, side));
    }

    void record_choices(const std::array<std::filesystem::path, 2>& roots, const dump_options& options) {
        const auto tidy = [](const std::filesystem::path& root) {
            const std::filesystem::path normal = root.lexically_normal();
            return path_text(normal.has_filename() ? normal : normal.parent_path());
        };
        const auto type_name = [](std::optional<dtype> type) { return type ? value(to_string(*type)) : value(); };
        settings_.insert(settings_.end(), {{"actual", tidy(roots[0])},
                                           {"expected", tidy(roots[1])},
                                           {"precision", type_name(options.precision)},
                                           {"byte_type", type_name(options.npy.byte_type)},
                                           {"allow_missing", options.allow_missing},
                                           {"min_paired", options.min_paired},
                                           {"ignore_op_numbers", options.names.ignore_op_numbers}});
        std::error_code unresolved;
        if (std::filesystem::equivalent(roots[0], roots[1], unresolved)) settings_.push_back({"same_path", true});
    }

    void keep_chosen(const dump_options& options) {
        if (options.ranks.empty() && options.steps.empty()) return;
        const std::string available = contents();
        std::vector<std::string> not_found;
        const auto note = [&](const std::string& noun, coordinate which, const std::vector<std::int64_t>& listed) {
            numbers asked(listed.begin(), listed.end());
            if (!asked.empty()) settings_.push_back({noun + "s", std::vector(asked.begin(), asked.end())});
            for (const std::int64_t present : numbers_of(which)) asked.erase(present);
            if (!asked.empty()) not_found.push_back(numbers_text(noun, asked));
        };
        note("rank", &part_key::rank, options.ranks);
        note("step", &part_key::step, options.steps);
        if (!not_found.empty()) settings_.push_back({"not_found", join(not_found, " or ")});

        keep_listed(&part_key::rank, options.ranks);
        keep_listed(&part_key::step, options.steps);
        if (!parts_.empty()) return;
        throw error("nothing to compare: neither side has " +
                    (not_found.empty() ? "those steps on those ranks" : join(not_found, " or ")) + "; they have " +
                    available);
    }

    /// Among numbered parts, one without a number stays: it may be a rank whose steps could not be read.
    void keep_listed(coordinate which, const std::vector<std::int64_t>& listed) {
        if (listed.empty()) return;
        const numbers asked(listed.begin(), listed.end());
        const bool any_numbered = !numbers_of(which).empty();
        std::erase_if(parts_, [&](const auto& part) {
            const std::optional<std::int64_t> number = part.first.*which;
            return number ? !asked.contains(*number) : !any_numbered;
        });
    }

    /// Shards that saw a dump at different stages of being written would overlap or leave gaps. These tell.
    void record_parts() {
        const auto on_both_sides = [](const auto& part) { return !part.second[0].empty() && !part.second[1].empty(); };
        settings_.insert(settings_.end(), {{"actual_parts", contents(0)},
                                           {"expected_parts", contents(1)},
                                           {"parts", parts_.size()},
                                           {"shared_parts", std::count_if(parts_.begin(), parts_.end(), on_both_sides)},
                                           {"rank_count", numbers_of(&part_key::rank).size()}});
    }

    /// Shares are consecutive, so that merging reads one report at a time however many there are.
    void keep_share(const shard& share) {
        require_valid(share);
        const std::uint64_t total = parts_.size();
        std::uint64_t index = 0;
        for (auto part = parts_.begin(); part != parts_.end(); ++index)
            part = index * share.count / total == share.index ? std::next(part) : parts_.erase(part);
    }

    std::map<part_key, both_sides> parts_;
    std::vector<field> settings_;
    bool has_statistics_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
