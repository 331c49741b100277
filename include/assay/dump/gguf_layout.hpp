/// A GGUF file as a dump, alone or in a tree. Standard library only.
///
///     assay::compare_dumps("model-Q4_K_M.gguf", "model/", writer, {.layouts = {assay::gguf_layout(),
///     assay::safetensors_layout()}});
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Quantised tensors are read as float32. Against the Hugging Face model that it was converted from, tensors have that
/// model's names and row order.
class gguf_layout {
public:
    [[nodiscard]] static std::vector<std::string> endings() { return {".gguf"}; }
    [[nodiscard]] ASSAY_API static dump_listing list(const std::filesystem::path& file);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/gguf_layout.hpp>
#endif
