/// A safetensors file, or the index of a sharded one, as a dump, alone or in a tree. Opt-in: link assay::json.
///
///     assay::compare_dumps("new.safetensors", "reference/", writer, {.layouts = {assay::safetensors_layout()}});
#pragma once

#include <assay/dump/layout.hpp>
#include <assay/tensor/safetensors.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Names are the keys. docs/compare.md says how the run order is found.
class safetensors_layout {
public:
    [[nodiscard]] static std::vector<std::string> endings() { return {".safetensors", ".safetensors.index.json"}; }
    [[nodiscard]] ASSAY_API static dump_listing list(const std::filesystem::path& file);

    /// Given alone, an index may have any name.
    [[nodiscard]] ASSAY_API static bool recognizes(const std::filesystem::path& root);
    [[nodiscard]] static std::vector<dump_part> parts(const std::filesystem::path& root) {
        return {{.list = [root] { return list(root); }}};
    }
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/safetensors_layout.hpp>
#endif
