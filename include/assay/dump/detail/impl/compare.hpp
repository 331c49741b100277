/// The bodies of dump/compare.hpp.
#pragma once

#include <assay/dump/compare.hpp>
#include <assay/dump/detail/run/dump_comparison.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API summary compare_dumps(const std::filesystem::path& actual, const std::filesystem::path& expected,
                                writer_ref writer, const dump_options& options) {
    return compare_dumps(dump_run{actual}, dump_run{expected}, writer, options);
}

ASSAY_API summary compare_dumps(const dump_run& actual, const dump_run& expected, writer_ref writer,
                                const dump_options& options) {
    try {
        return detail::dump_comparison(detail::all_runs(actual, expected, options), writer, options).run();
    } catch (const detail::out_of_memory& exhausted) {
        throw error({exhausted.file},
                    "out of memory while comparing it; one rank and step must be listed in memory whole");
    }
}

ASSAY_API std::vector<dump_part> dump_parts(const std::filesystem::path& root, const dump_options& options) {
    const auto layouts = std::make_shared<const std::vector<any_layout>>(options.layouts);
    detail::run_parts found = std::move(detail::parts_of({dump_run{root}}, *layouts, 1).front());
    for (dump_part& part : found.parts) {
        part.list = [layouts, list = std::move(part.list)] { return list(); };
        if (found.is_plain_tree) part.rank = part.step = std::nullopt;  // They are in the tensors' names.
    }
    return std::move(found.parts);
}

}  // namespace assay::inline ASSAY_ABI
