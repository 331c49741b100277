/// Finds an IR dump, tells its format by its content, and reads the source lines that it names, in one pass.
///
///     const assay::ir_dump dump = assay::read_ir("graphs", {.phase = "validate"});
///     dump.mentions.files.at("/src/net.py").contains(21);
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/trace/ir_mentions.hpp>
#include <assay/trace/ir_reader.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct ir_options {
    std::string phase = "execute";  ///< Picks the dump, when given a folder.
    /// mindspore, mlir, hlo, fx, torchscript, llvm, ptx or the name of one of `readers`. Empty to choose by content.
    std::string format{};
    std::vector<any_ir_reader> readers{};  ///< Tried before the built-in ones.
};

struct ir_dump {
    std::filesystem::path file{};
    std::string format{};
    ir_mentions mentions{};
};

/// `path` is a dump, or a folder of MindSpore's dumps. Throws if the dump names no source line at all.
ASSAY_API ir_dump read_ir(const std::filesystem::path& path, const ir_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trace/detail/impl/read.hpp>
#endif
