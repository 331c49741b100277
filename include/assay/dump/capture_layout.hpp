/// What assay::capture wrote: its folder, or the index of one rank. compare_dumps() tries it unasked.
/// Standard library only.
#pragma once

#include <assay/dump/layout.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

class capture_layout {
public:
    [[nodiscard]] ASSAY_API static bool recognizes(const std::filesystem::path& root);

    /// Throws if the ranks are not of one run.
    [[nodiscard]] ASSAY_API static std::vector<dump_part> parts(const std::filesystem::path& root);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/capture_layout.hpp>
#endif
