/// Finds an IR dump, tells its format by its content, and reads the source lines that it names, in one pass.
///
///     const assay::ir_dump dump = assay::read_ir("graphs", {.phase = "validate"});
///     dump.mentions.files.at("/src/net.py").contains(21);
#pragma once

#include <assay/trace/detail/ir_formats.hpp>
#include <assay/trace/detail/mindspore_dumps.hpp>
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
inline ir_dump read_ir(const std::filesystem::path& path, const ir_options& options = {}) {
    namespace trace = detail::trace;
    std::error_code unreadable;  // Opening the file says why.
    const bool folder = std::filesystem::is_directory(path, unreadable);
    const std::filesystem::path file = folder ? trace::newest_mindspore_dump(path, options.phase) : path;
    text_reader ir(file);
    const any_ir_reader reader = trace::choose_reader(ir, options.format, options.readers);
    return {file, std::string(reader.name()), trace::read_mentions(reader, ir)};
}

}  // namespace assay::inline ASSAY_ABI
