/// Tensor files without ranks or steps: an npy file, or a tree of npy files and archives. compare_dumps() reads
/// such trees unasked; name this only to keep a tree's folders from being taken for ranks and steps.
///
///     options.layouts = {assay::plain_layout{.archives = assay::all_layouts()}};
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {
/// Names are relative paths without their endings, then archive keys. docs/compare.md explains the run order.
struct plain_layout {
    std::vector<any_layout>
        archives{};  ///< For the files in it. An npz or safetensors file that none reads is an error.

    [[nodiscard]] static bool recognizes(const std::filesystem::path&) noexcept { return true; }
    [[nodiscard]] ASSAY_API std::vector<dump_part> parts(const std::filesystem::path& root) const;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/plain_layout.hpp>
#endif
