/// What the layouts of single files share.
#pragma once

#include <assay/dump/detail/layouts/run_order.hpp>
#include <assay/dump/detail/layouts/stray_files.hpp>
#include <assay/tensor/detail/formats/named_tensor.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// In the file's order, which is taken for the run order if `may_be_run_order` and its writer has not sorted the names.
inline dump_listing listing_of(std::vector<named_tensor> tensors, const std::string& path, bool may_be_run_order) {
    const auto by_name = [](const named_tensor& a, const named_tensor& b) { return a.name < b.name; };
    const bool order_is_known = may_be_run_order && !std::is_sorted(tensors.begin(), tensors.end(), by_name);
    dump_listing found;
    found.entries.reserve(tensors.size());
    for (named_tensor& each : tensors)
        found.entries.push_back(
            {.name = std::move(each.name), .file = path, .read = std::move(each.read), .optional = !each.is_decoded});
    return in_run_order(std::move(found), order_is_known);
}

/// For a file that has a layout's ending and something else in it. It lists nothing if that is plainly no tensor.
inline dump_listing listing_of_stray(const std::string& path) {
    const std::string why = why_not_compared(path, dump_file_name(path), entry_kind_of(path_from_text(path)));
    if (why.empty()) return {};
    return {
        {{.file = path, .read = [path, why]() -> tensor { throw unsupported_array({path}, why); }, .optional = true}}};
}

/// The path of a file that the one at `path` names. Throws if it would lie outside that file's folder.
inline std::string file_named_by(const std::string& path, const std::string& name) {
    if (!stays_inside(name)) throw error({path}, "expected a file inside its folder, found " + in_quotes(name));
    return dump_folder_of(path) + path_text(path_from_text(name).lexically_normal());
}

}  // namespace assay::inline ASSAY_ABI::detail
