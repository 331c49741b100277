/// What torch.save and torch.distributed.checkpoint write, alone or in a tree. Nothing in a pickle is ever run.
/// Standard library only.
///
///     assay::compare_dumps("new.pt", "reference/", writer, {.layouts = {assay::torch_layout()}});
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// A tensor is named by the keys and indexes of its containers, joined by dots.
class torch_layout {
public:
    [[nodiscard]] static std::vector<std::string> endings() { return {".pt", ".pth", ".bin", ".ckpt", ".metadata"}; }
    [[nodiscard]] ASSAY_API static dump_listing list(const std::filesystem::path& file);

    /// A ".bin" file only if it starts as PyTorch's do, so that a raw_layout after this one gets the others.
    [[nodiscard]] ASSAY_API static bool recognizes(const std::filesystem::path& root);
    [[nodiscard]] static std::vector<dump_part> parts(const std::filesystem::path& root) {
        return {{.list = [root] { return list(root); }}};
    }
};

/// A folder of the files of SGLang's dumper: `step=0___rank=0___dump_index=1___name=hidden___layer_id=3.pt`. That one
/// is named `hidden.layer_id=3`.
class sglang_layout {
public:
    [[nodiscard]] static bool recognizes(const std::filesystem::path& root) { return !parts(root).empty(); }
    [[nodiscard]] ASSAY_API static std::vector<dump_part> parts(const std::filesystem::path& root);
};

/// The tensors that Megatron-LM logs, as `iter_{step}/mp_rank_{rank}.pth`, or one such folder.
class megatron_layout {
public:
    [[nodiscard]] static bool recognizes(const std::filesystem::path& root) { return !parts(root).empty(); }
    [[nodiscard]] ASSAY_API static std::vector<dump_part> parts(const std::filesystem::path& root);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/torch_layout.hpp>
#endif
