/// ONNX tensors and the initializers of ONNX models, alone or in a tree. Opt-in: link assay::onnx.
///
///     assay::compare_dumps("outputs/", "test_data_set_0/", writer, {.layouts = {assay::onnx_layout()}});
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// A ".pb" file is named like an npy file.
class onnx_layout {
public:
    [[nodiscard]] static std::vector<std::string> endings() { return {".pb", ".onnx"}; }
    [[nodiscard]] ASSAY_API static dump_listing list(const std::filesystem::path& file);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/onnx_layout.hpp>
#endif
