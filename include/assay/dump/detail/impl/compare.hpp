/// The bodies of dump/compare.hpp.
#pragma once

#include <assay/dump/compare.hpp>
#include <assay/dump/detail/run/dump_run.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API summary compare_dumps(const std::filesystem::path& actual, const std::filesystem::path& expected,
                                writer_ref writer, const dump_options& options) {
    try {
        return detail::dump_run({actual, expected}, writer, options).run();
    } catch (const detail::out_of_memory& exhausted) {
        throw error({exhausted.file},
                    "out of memory while comparing it; one rank and step must be listed in memory whole");
    }
}

}  // namespace assay::inline ASSAY_ABI
