/// Every layout that compare_dumps() does not try unasked, but for onnx_layout, which needs a component of its own.
/// Opt-in: link assay::json and assay::zip.
///
///     assay::compare_dumps("new_run", "reference", writer, {.layouts = assay::all_layouts()});
#pragma once

#include <assay/dump/api_layout.hpp>
#include <assay/dump/gguf_layout.hpp>
#include <assay/dump/npz_layout.hpp>
#include <assay/dump/polygraphy_layout.hpp>
#include <assay/dump/raw_layout.hpp>
#include <assay/dump/safetensors_layout.hpp>
#include <assay/dump/torch_layout.hpp>

#include <vector>

namespace assay::inline ASSAY_ABI {

/// `npz` is for the members of npz archives.
inline std::vector<any_layout> all_layouts(const npy_options& npz = {}) {
    return {npz_layout(npz),   safetensors_layout(), polygraphy_layout(), api_layout(), sglang_layout(),
            megatron_layout(), torch_layout(),       gguf_layout(),       raw_layout()};
}

}  // namespace assay::inline ASSAY_ABI
