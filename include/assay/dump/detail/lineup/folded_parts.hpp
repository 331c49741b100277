/// Brings together the parts of a run that are to be compared as one: its ranks, or its steps.
#pragma once

#include <assay/dump/detail/run/run_parts.hpp>

#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline std::set<std::int64_t> numbers_in(const run_parts& run, part_number dump_part::*which) {
    std::set<std::int64_t> found;
    for (const dump_part& part : run.parts) {
        if (const part_number number = part.*which) found.insert(*number);
    }
    return found;
}

/// "step1/rank0/x" without the folder of rank 0 is "step1/x".
inline void drop_folder(std::string& name, part_number part_key::*which, std::int64_t number) {
    for (std::size_t start = 0, end = 0; (end = name.find('/', start)) != std::string::npos; start = end + 1) {
        if (key_in_folders(std::string_view(name).substr(start, end + 1 - start)).*which != number) continue;
        name.erase(start, end + 1 - start);
        return;
    }
}

/// In a plain tree the number is a part of each name, and would keep the pieces apart.
inline void drop_from_names(dump_part& part, part_number part_key::*which) {
    const part_number number = part_key{part.step, part.rank}.*which;
    if (!number) return;
    part.list = [list = std::move(part.list), which, number = *number] {
        dump_listing listed = list();
        for (dump_entry& entry : listed.entries) drop_folder(entry.name, which, number);
        for (dump_problem& problem : listed.problems) {
            for (std::string& start : problem.may_hold) drop_folder(start, which, number);
        }
        return listed;
    };
}

/// Whether ACTUAL may have done step by step what EXPECTED did at once.
inline bool may_be_decoding(const run_parts& actual, const run_parts& expected) {
    const std::set<std::int64_t> steps = numbers_in(actual, &dump_part::step);
    const std::set<std::int64_t> of_reference = numbers_in(expected, &dump_part::step);
    return steps.size() > 1 && (of_reference.empty() || of_reference == std::set{*steps.begin()});
}

}  // namespace assay::inline ASSAY_ABI::detail
