/// Files of nothing but a tensor's little-endian bytes, alone or in a tree. Standard library only.
///
///     assay::compare_dumps("logits.bin", "logits.npy", writer, {.layouts = {assay::raw_layout()}});
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Each is named like an npy file, and takes the type and shape of its partner.
class raw_layout {
public:
    [[nodiscard]] static std::vector<std::string> endings() { return {".bin", ".raw"}; }
    [[nodiscard]] ASSAY_API static dump_listing list(const std::filesystem::path& file);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/raw_layout.hpp>
#endif
