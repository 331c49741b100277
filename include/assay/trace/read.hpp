/// Finds an IR dump, tells its format by its content, and reads the source lines that it names, in one pass.
///
///     const assay::ir_dump dump = assay::read_ir("graphs", {.phase = "validate"});
///     dump.mentions.files.at("/src/net.py").contains(21);
#pragma once

#include <assay/trace/hlo_reader.hpp>
#include <assay/trace/llvm_reader.hpp>
#include <assay/trace/mindspore_dumps.hpp>
#include <assay/trace/mindspore_reader.hpp>
#include <assay/trace/mlir_reader.hpp>
#include <assay/trace/ptx_reader.hpp>
#include <assay/trace/torch_readers.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

inline std::vector<any_ir_reader> default_ir_readers() {
    return {mindspore_reader(),   mlir_reader(), hlo_reader(), fx_reader(),
            torchscript_reader(), llvm_reader(), ptx_reader()};
}

struct ir_options {
    std::string phase = "execute";  ///< Picks the dump, when given a folder.
    std::string format{};           ///< A reader's name; empty to choose by content.
    std::vector<any_ir_reader> readers = default_ir_readers();
};

struct ir_dump {
    std::filesystem::path file{};
    std::string format{};
    ir_mentions mentions{};
};

namespace detail::trace {

inline const any_ir_reader& choose_reader(text_reader& ir, const ir_options& options) {
    std::vector<std::string> names;
    for (const any_ir_reader& reader : options.readers) {
        if (reader.name() == options.format) return reader;
        names.emplace_back(reader.name());
    }
    if (!options.format.empty()) {
        throw error("there is no IR format " + in_quotes(options.format) + "; the formats are " + listed(names));
    }
    constexpr std::size_t head_size = std::size_t{1} << 20;
    const std::string_view head = ir.peek(head_size);
    for (const std::string_view line : split(head, '\n')) {
        for (const any_ir_reader& reader : options.readers) {
            if (reader.recognizes(trim(line))) return reader;
        }
    }
    if (trim(head).empty()) throw error({ir.name()}, "the file is empty");
    throw error({ir.name()}, "this is not the text of a known IR (" + listed(names) + "); it begins " +
                                 in_quotes(trim(head).substr(0, trim(head).find('\n'))));
}

}  // namespace detail::trace

/// `path` is a dump, or a folder of MindSpore's dumps. Throws if the dump names no source line at all.
inline ir_dump read_ir(const std::filesystem::path& path, const ir_options& options = {}) {
    std::error_code unreadable;  // Opening the file says why.
    const bool folder = std::filesystem::is_directory(path, unreadable);
    ir_dump dump{folder ? newest_mindspore_dump(path, options.phase) : path};
    text_reader ir(dump.file);
    const any_ir_reader& reader = detail::trace::choose_reader(ir, options);
    dump.format = reader.name();
    dump.mentions = reader.read(ir);
    if (dump.mentions.files.empty()) {
        throw error({ir.name()},
                    "read as " + dump.format + ", it has no source location: dump it with debug information");
    }
    return dump;
}

}  // namespace assay::inline ASSAY_ABI
