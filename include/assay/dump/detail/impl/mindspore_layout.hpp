/// The bodies of dump/mindspore_layout.hpp.
#pragma once

#include <assay/dump/detail/layouts/mindspore_walk.hpp>
#include <assay/dump/mindspore_layout.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API std::vector<dump_part> mindspore_layout::parts(const std::filesystem::path& root) {
    if (detail::is_folder(detail::entry_kind_of(root))) return detail::mindspore_walk(root).parts();
    if (!detail::ends_with_ignoring_case(detail::path_text(root), ".csv")) return {};
    const auto list = [path = detail::path_text(root)] {
        detail::timed_listing found;
        found.add_guarded([&] { detail::statistic_csv(path).add_to(found); });
        return std::move(found).in_run_order();
    };
    return {{.list = list, .has_statistics = true}};
}

}  // namespace assay::inline ASSAY_ABI
