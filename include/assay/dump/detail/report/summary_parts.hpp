/// What the pieces of a comparison's summary share. A merge rebuilds each piece from the shards, which may have kept
/// only their failed rows. So a piece must put all that it knows into the summary's fields, or into those rows.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>
#include <assay/core/report.hpp>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// A rank or a step. A dump may have none.
using part_number = std::optional<std::int64_t>;

/// Where a row belongs.
struct part_key {
    part_number step;
    part_number rank;
    friend bool operator==(const part_key&, const part_key&) = default;  // nvcc does not derive it.
    friend auto operator<=>(const part_key&, const part_key&) = default;
};

/// "rank 3", "ranks 0-36, 38-63", "no ranks"
inline std::string numbers_text(const std::string& noun, const std::set<std::int64_t>& numbers) {
    std::vector<std::string> runs;
    for (auto at = numbers.begin(); at != numbers.end();) {
        const std::int64_t first = *at;
        std::int64_t last = first;
        while (++at != numbers.end() && *at - 1 == last) last = *at;
        runs.push_back(std::to_string(first) + (last == first ? "" : "-" + std::to_string(last)));
    }
    return numbers.empty() ? "no " + noun + "s" : noun + (numbers.size() == 1 ? " " : "s ") + join(runs, ", ");
}

/// " (rank 3, step 0)", or as much of it as is known.
inline std::string place_text(part_number rank, part_number step) {
    std::vector<std::string> known;
    if (rank) known.push_back("rank " + std::to_string(*rank));
    if (step) known.push_back("step " + std::to_string(*step));
    return known.empty() ? "" : " (" + join(known, ", ") + ")";
}

/// Attaches as many lines as a probe can spare, and all of them for the formats that have room.
inline void attach_lines(summary& totals, const std::string& title, const std::vector<annotated_line>& lines) {
    constexpr std::ptrdiff_t few = 3;
    if (lines.empty()) return;
    if (std::ssize(lines) <= few) return totals.attachments.push_back({title, annotated_text{lines}});
    totals.attachments.push_back({title + " (" + count_text(few) + " of " + count_text(lines.size()) + ")",
                                  annotated_text{{lines.begin(), lines.begin() + few}}});
    totals.attachments.push_back({title, annotated_text{lines, true}});
}

/// Adds a field that lists one member of each record.
template <class Record, class Member>
void add_list_field(summary& totals, std::string name, const std::vector<Record>& records, Member Record::*member) {
    std::vector<Member> list;
    list.reserve(records.size());
    for (const Record& each : records) list.push_back(each.*member);
    if (!list.empty()) totals.fields.push_back({std::move(name), std::move(list)});
}

/// A list cannot hold an unknown, so this one is left out unless every record has its number.
template <class Record>
void add_list_field(summary& totals, std::string name, const std::vector<Record>& records,
                    part_number Record::*member) {
    std::vector<std::int64_t> list;
    for (const Record& each : records) {
        if (const part_number number = each.*member) list.push_back(*number);
    }
    if (!list.empty() && list.size() == records.size()) totals.fields.push_back({std::move(name), std::move(list)});
}

}  // namespace assay::inline ASSAY_ABI::detail
