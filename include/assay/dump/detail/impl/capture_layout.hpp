/// The bodies of dump/capture_layout.hpp.
#pragma once

#include <assay/dump/capture_layout.hpp>
#include <assay/dump/detail/capture/capture_entries.hpp>
#include <assay/dump/detail/capture/capture_folder.hpp>
#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail {

struct captured_rank {
    part_number number;
    std::shared_ptr<capture_outline> outline;
};

inline void require_one_run(const std::vector<captured_rank>& ranks) {
    const captured_rank* first = nullptr;
    for (const captured_rank& each : ranks) {
        if (!each.outline->header) continue;
        if (first == nullptr) first = &each;
        if (each.outline->header == first->outline->header && each.number.has_value() == first->number.has_value())
            continue;
        throw error({each.outline->index_path}, "this is of another run than " + first->outline->index_path);
    }
}

inline void note_absent_ranks(const std::vector<captured_rank>& ranks) {
    const std::optional<capture_header>& header = ranks.front().outline->header;
    std::set<std::int64_t> absent;
    for (std::int64_t rank = 0; header && rank < header->rank_count; ++rank) absent.insert(absent.end(), rank);
    for (const captured_rank& each : ranks) absent.erase(each.number.value_or(0));
    if (absent.empty()) return;
    for (const captured_rank& each : ranks) each.outline->not_captured.push_back(numbers_text("rank", absent));
}

inline dump_listing list_with_remarks(const std::shared_ptr<const capture_outline>& rank, const captured_step& step) {
    const bool has_tensors = step.lines.begin != step.lines.end;
    dump_listing found = has_tensors ? list_captured_step(rank, step) : dump_listing();
    found.used_files = {rank->index_path, rank->data_path, rank->lock_path};
    if (rank->cut) {
        found.warnings.emplace_back(rank->cut->what());
        if (step.number == rank->last_step && found.problems.empty()) found.problems.push_back({*rank->cut});
    }
    for (const std::string& what : rank->not_captured) found.warnings.push_back("not captured: " + what);
    return found;
}

inline void add_parts(const captured_rank& rank, bool has_steps, std::vector<dump_part>& parts) {
    std::vector<captured_step> steps = rank.outline->steps;
    const std::int64_t last = rank.outline->last_step;
    if (steps.empty() || (rank.outline->cut && steps.back().number != last)) steps.push_back({last});
    for (const captured_step& step : steps) {
        dump_part& part = parts.emplace_back();
        part.rank = rank.number;
        if (has_steps) part.step = step.number;
        part.list = [outline = rank.outline, step] { return list_with_remarks(outline, step); };
        part.has_origins = part.counts_from_zero = true;
        part.has_fingerprints = rank.outline->header && rank.outline->header->fingerprints;
        if (&step == &steps.front()) part.claims = {rank.outline->index_path, rank.outline->data_path};
    }
}

}  // namespace detail

ASSAY_API bool capture_layout::recognizes(const std::filesystem::path& root) {
    const std::string path = detail::path_text(root);
    if (!detail::is_folder(detail::entry_kind_of(root)))
        return detail::capture_files::of_index(detail::dump_file_name(path)).has_value();
    return !detail::ranks_in_folder(path).empty();
}

ASSAY_API std::vector<dump_part> capture_layout::parts(const std::filesystem::path& root) {
    using namespace detail;
    const std::string path = path_text(root);
    const auto alone = is_folder(entry_kind_of(root)) ? std::nullopt : capture_files::of_index(dump_file_name(path));
    const std::string folder = alone ? dump_folder_of(path) : path;
    std::vector<captured_rank> ranks;
    for (const capture_files& each : alone ? std::vector{*alone} : ranks_in_folder(folder)) {
        capture_outliner outliner(path_in(folder, each.index_name()), path_in(folder, each.data_name()));
        ranks.push_back({each.rank, std::make_shared<capture_outline>(std::move(outliner).read())});
    }
    if (ranks.empty()) return {};
    require_one_run(ranks);
    if (!alone) note_absent_ranks(ranks);

    const bool has_steps = std::any_of(ranks.begin(), ranks.end(), [](const captured_rank& each) {
        const capture_outline& outline = *each.outline;
        return (outline.cut || outline.steps.empty() ? outline.last_step : outline.steps.back().number) != 0;
    });
    std::vector<dump_part> parts;
    for (const captured_rank& each : ranks) add_parts(each, has_steps, parts);
    if (std::string lock = path_in(folder, capture_lock_name); may_exist(lock)) {
        parts.front().claims.push_back(lock);
        ranks.front().outline->lock_path = std::move(lock);
    }
    return parts;
}

}  // namespace assay::inline ASSAY_ABI
