/// Compares two tensor files or dump trees. Needs range-v3.
///
///     const assay::summary totals = assay::compare_dumps("npu_dump", "gpu_dump", assay::pretty_writer(std::cout));
///
/// It reads npy files and MindSpore's graph dumps by itself. For the formats that need linking, see all_layouts.hpp.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/dump/detail/pairing/name_pairing.hpp>
#include <assay/dump/detail/report/findings.hpp>
#include <assay/dump/detail/run/part_run.hpp>
#include <assay/dump/detail/run/plan.hpp>

#include <array>
#include <filesystem>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class dump_run {
public:
    dump_run(const std::filesystem::path& actual, const std::filesystem::path& expected, writer_ref writer,
             const dump_options& options)
        : roots_{actual, expected},
          writer_(writer),
          options_(options),
          plan_(roots_, options),
          table_(options, plan_.has_statistics()),
          header_{.job = "compare", .columns = table_.columns(), .settings = plan_.settings(), .shard = options.shard},
          findings_(header_),
          pictures_(header_) {}

    summary run() {
        findings_.unmatched().watch(options_.names);
        writer_.begin(header_);
        for (const auto& [key, sides] : plan_.parts()) {
            compare_part(key, sides);
            ++parts_done_;
        }
        summary totals = findings_.conclude(writer_);
        writer_.end(totals);
        return totals;
    }

private:
    static dump_listing list_side(const std::vector<dump_part>& parts) {
        dump_listing all;
        for (const dump_part& part : parts) {
            try {
                dump_listing more = part.list();
                if (all.entries.empty()) all.entries.swap(more.entries);
                std::move(more.entries.begin(), more.entries.end(), std::back_inserter(all.entries));
                std::move(more.problems.begin(), more.problems.end(), std::back_inserter(all.problems));
            } catch (const error& problem) {
                all.problems.push_back({problem});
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

    void compare_part(const part_key& key, const dump_plan::both_sides& sides) {
        std::array<dump_listing, 2> listings;
        parallel_in_order(
            2, options_.threads, [&](std::size_t side) { return list_side(sides[side]); },
            [&](std::size_t side, dump_listing listed) { listings[side] = std::move(listed); });
        name_lone_files_alike(listings);
        std::vector<entry_pair> pairs = pair_by_name(listings[0].entries, listings[1].entries, options_.names);
        findings_.unmatched().try_on(pairs, options_.names);
        findings_.leave_out(drop_unselected(pairs, options_.names));
        report_unreadable(key, listings[0], &entry_pair::actual, pairs);
        report_unreadable(key, listings[1], &entry_pair::expected, pairs);
        compare_pairs(key, pairs);
        findings_.end_part(key);
        // Freeing a million entries takes long enough to share.
        parallel_in_order(
            2, options_.threads, [&](std::size_t side) { return std::exchange(listings[side], {}).entries.size(); },
            [](std::size_t, std::size_t) {});
    }

    /// Writes a row for each file that could not be listed, in place of rows for the tensors that it may have held.
    void report_unreadable(const part_key& key, const dump_listing& listing, const dump_entry* entry_pair::*side,
                           std::vector<entry_pair>& pairs) {
        for (const dump_problem& problem : listing.problems) {
            writer_.write(
                {row_name(problem.cause.where()), verdict::error, problem.cause.what(), {key.rank, key.step}});
            findings_.add_unlisted_file();
        }
        drop_explained(pairs, side, listing.problems, options_.names);
    }

    /// "statistic.csv:12"
    static std::string row_name(const location& where) {
        const std::string_view name = dump_file_name(where.file);
        return concat({name.empty() ? "(dump)" : name, where.line == 0 ? "" : ":" + std::to_string(where.line)});
    }

    void compare_pairs(const part_key& key, const std::vector<entry_pair>& pairs) {
        bool part_has_diverged = false;
        const auto deserves_pictures = [&](const pair_outcome& outcome) {
            const bool first_of_part = !std::exchange(part_has_diverged, true);
            return ++diverged_ <= picture_allowance::rows || (first_of_part && findings_.would_lead(key, outcome));
        };
        const auto write_outcome = [&](const pair_outcome& outcome) {
            table_.fill(row_, key, outcome);
            findings_.add(row_, key, outcome);
            pictures_.trim(row_);
            writer_.write(row_);
        };
        const auto report_progress = [&](double share) {
            constexpr std::size_t steps = 1000;
            if (options_.progress)
                options_.progress(parts_done_ * steps + static_cast<std::size_t>(share * steps),
                                  plan_.parts().size() * steps);
        };
        part_run(options_, deserves_pictures, write_outcome, report_progress).run(pairs);
    }

    std::array<std::filesystem::path, 2> roots_;
    writer_ref writer_;
    const dump_options& options_;
    dump_plan plan_;
    compare_table table_;
    report_header header_;
    dump_findings findings_;
    picture_allowance pictures_;
    std::size_t parts_done_ = 0;
    std::size_t diverged_ = 0;
    row row_;
};

}  // namespace detail

/// A bad file is an error row, and so is finding nothing to compare. Throws if a side does not exist, or
/// if neither has any of the ranks and steps that were asked for.
inline summary compare_dumps(const std::filesystem::path& actual, const std::filesystem::path& expected,
                             writer_ref writer, const dump_options& options = {}) {
    return detail::dump_run(actual, expected, writer, options).run();
}

}  // namespace assay::inline ASSAY_ABI
