/// Finds the layout of a dump: the first of the caller's, then of the built-in ones, that recognises it.
/// Opt-in: link assay::json and assay::zip.
#pragma once

#include <assay/dump/api_layout.hpp>
#include <assay/dump/mindspore_layout.hpp>
#include <assay/dump/options.hpp>
#include <assay/dump/plain_layout.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline std::vector<dump_part> parts_of(const std::filesystem::path& root, const dump_options& options) {
    std::error_code problem;
    if (!std::filesystem::exists(std::filesystem::status(root, problem))) {
        throw error({path_text(root)}, "cannot read: " + problem.message());
    }
    for (const any_layout& layout : options.layouts) {
        if (layout.recognises(root)) return layout.parts(root);
    }
    std::vector<dump_part> found = mindspore_layout::parts(root);
    if (found.empty()) found = api_layout::parts(root);
    return found.empty() ? plain_layout{options.npy}.parts(root) : found;
}

}  // namespace assay::inline ASSAY_ABI::detail
