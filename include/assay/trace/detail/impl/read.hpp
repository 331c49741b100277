/// The bodies of trace/read.hpp.
#pragma once

#include <assay/trace/detail/ir/ir_formats.hpp>
#include <assay/trace/detail/ir/mindspore_dumps.hpp>
#include <assay/trace/read.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API ir_dump read_ir(const std::filesystem::path& path, const ir_options& options) {
    namespace trace = detail::trace;
    std::error_code unreadable;  // Opening the file says why.
    const bool folder = std::filesystem::is_directory(path, unreadable);
    const std::filesystem::path file = folder ? trace::newest_mindspore_dump(path, options.phase) : path;
    text_reader ir(file);
    ir.drop_terminal_codes();
    const any_ir_reader reader = trace::choose_reader(ir, options.format, options.readers);
    return {file, std::string(reader.name()), trace::read_mentions(reader, ir)};
}

}  // namespace assay::inline ASSAY_ABI
