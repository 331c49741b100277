/// The JSON file of `polygraphy run --save-outputs` as a dump. Opt-in: link assay::json.
///
///     assay::compare_dumps("trt.json", "onnxrt.json", writer, {.layouts = {assay::polygraphy_layout()}});
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Names are the outputs' own, after `runner{i}/` if there are several runners. Several iterations are steps.
class polygraphy_layout {
public:
    [[nodiscard]] ASSAY_API static bool recognizes(const std::filesystem::path& root);
    [[nodiscard]] ASSAY_API static std::vector<dump_part> parts(const std::filesystem::path& root);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/polygraphy_layout.hpp>
#endif
