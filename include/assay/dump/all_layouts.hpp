/// Every layout that needs linking. With them, compare_dumps() reads all that the executable does.
/// Opt-in: link assay::json and assay::zip.
///
///     assay::compare_dumps("new_run", "reference", writer, {.layouts = assay::all_layouts()});
#pragma once

#include <assay/dump/api_layout.hpp>
#include <assay/dump/npz_layout.hpp>
#include <assay/dump/safetensors_layout.hpp>

#include <vector>

namespace assay::inline ASSAY_ABI {

/// `npz` is for the members of npz archives.
inline std::vector<any_layout> all_layouts(const npy_options& npz = {}) {
    return {npz_layout(npz), safetensors_layout(), api_layout()};
}

}  // namespace assay::inline ASSAY_ABI
