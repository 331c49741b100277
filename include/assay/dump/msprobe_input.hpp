/// Reads the compare.json that msprobe takes. Opt-in: link assay::json.
///
///     const assay::msprobe_input asked = assay::read_msprobe_input("compare.json");
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>

#include <cstdint>
#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct msprobe_input {
    std::filesystem::path actual{};     ///< npu_path. If relative, it starts at the working folder, as in msprobe.
    std::filesystem::path expected{};   ///< bench_path
    std::vector<std::int64_t> ranks{};  ///< None means all.
    std::vector<std::int64_t> steps{};
};

ASSAY_API msprobe_input read_msprobe_input(const std::filesystem::path& path);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/msprobe_input.hpp>
#endif
