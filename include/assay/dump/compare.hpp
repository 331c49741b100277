/// Compares two tensor files, archives or dump trees. Needs range-v3. Opt-in: link assay::json.
///
///     const assay::summary totals = assay::compare_dumps("npu_dump", "gpu_dump", assay::pretty_writer(std::cout));
#pragma once

#include <assay/core/writer.hpp>
#include <assay/dump/findings.hpp>
#include <assay/dump/layout_choice.hpp>
#include <assay/dump/part_run.hpp>

#include <array>
#include <filesystem>
#include <map>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class dump_run {
public:
    dump_run(const std::filesystem::path& actual, const std::filesystem::path& expected, writer_ref writer,
             const dump_options& options)
        : roots_{actual, expected}, writer_(writer), options_(options) {
        for (std::size_t side = 0; side < 2; ++side) {
            for (dump_part& part : parts_of(roots_[side], options_))
                parts_[{part.step, part.rank}][side].push_back(std::move(part));
        }
    }

    summary run() {
        writer_.begin({.job = "compare", .columns = compare_columns(options_), .settings = options_.settings});
        for (const auto& [key, sides] : parts_) {
            compare_part(key, sides);
            ++parts_done_;
        }
        if (findings_.compared_nothing() && findings_.so_far().errors == 0) {
            write_error({}, "(all)",
                        findings_.so_far().total() == 0
                            ? "nothing was compared: neither side holds a tensor"
                            : "nothing was compared: no tensor of numbers is on both sides");
        }
        summary totals = findings_.conclude();
        std::error_code unresolved;
        if (std::filesystem::equivalent(roots_[0], roots_[1], unresolved)) {
            totals.warnings.push_back("both sides are the same path, " + path_text(roots_[1]));
        }
        writer_.end(totals);
        return totals;
    }

private:
    using both_sides = std::array<std::vector<dump_part>, 2>;  // Actual, then expected.

    static dump_listing list_side(const std::vector<dump_part>& parts) {
        dump_listing all;
        for (const dump_part& part : parts) {
            try {
                dump_listing more = part.list();
                if (all.entries.empty()) all.entries.swap(more.entries);
                std::move(more.entries.begin(), more.entries.end(), std::back_inserter(all.entries));
                std::move(more.unreadable.begin(), more.unreadable.end(), std::back_inserter(all.unreadable));
            } catch (const error& problem) {
                all.unreadable.push_back(
                    {problem.where().file, problem.what(), [](const std::string&) { return true; }});
            }
        }
        return all;
    }

    /// Two npy files are a pair whatever they are called.
    void name_lone_files_alike(std::array<dump_listing, 2>& listings) const {
        for (std::size_t side = 0; side < 2; ++side) {
            const std::vector<dump_entry>& entries = listings[side].entries;
            if (entries.size() != 1 || entries[0].read || entries[0].file != path_text(roots_[side])) return;
        }
        listings[0].entries[0].name = listings[1].entries[0].name;
    }

    void compare_part(const part_key& key, const both_sides& sides) {
        std::array<dump_listing, 2> listings;
        parallel_in_order(
            2, options_.threads, [&](std::size_t side) { return list_side(sides[side]); },
            [&](std::size_t side, dump_listing listed) { listings[side] = std::move(listed); });
        name_lone_files_alike(listings);
        std::vector<entry_pair> pairs = pair_entries(listings[0].entries, listings[1].entries);
        for (std::size_t side = 0; side < 2; ++side) {
            for (const unreadable_file& bad : listings[side].unreadable) {
                write_error(key, bad.name, bad.problem);
                if (!bad.may_hold) continue;
                std::erase_if(pairs, [&](const entry_pair& pair) {
                    return (side == 0 ? pair.actual : pair.expected) == nullptr && bad.may_hold(pair.either().name);
                });
            }
        }
        const auto write_outcome = [&](const pair_outcome& outcome) {
            fill_row(row_, key, outcome);
            writer_.write(row_);
            findings_.add(row_, key, &outcome);
        };
        const auto report_progress = [&](double share) {
            constexpr std::size_t steps = 1000;
            if (options_.progress)
                options_.progress(parts_done_ * steps + static_cast<std::size_t>(share * steps), parts_.size() * steps);
        };
        part_run(options_, pictures_left_, write_outcome, report_progress).run(pairs);
    }

    void write_error(const part_key& key, const std::string& name, const std::string& problem) {
        const row failed{name, verdict::error, problem, {key.rank, key.step}};
        writer_.write(failed);
        findings_.add(failed, key, nullptr);
    }

    std::array<std::filesystem::path, 2> roots_;
    writer_ref writer_;
    const dump_options& options_;
    std::map<part_key, both_sides> parts_;
    std::size_t parts_done_ = 0;
    std::size_t pictures_left_ = 4;
    dump_findings findings_;
    row row_;
};

}  // namespace detail

/// A bad file is an error row, and so is finding nothing to compare. Throws if a side does not exist.
inline summary compare_dumps(const std::filesystem::path& actual, const std::filesystem::path& expected,
                             writer_ref writer, const dump_options& options = {}) {
    return detail::dump_run(actual, expected, writer, options).run();
}

}  // namespace assay::inline ASSAY_ABI
