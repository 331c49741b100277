/// Chooses the reader for a dump, among the user's and the built-in ones.
#pragma once

#include <assay/trace/detail/ir/hlo_reader.hpp>
#include <assay/trace/detail/ir/llvm_reader.hpp>
#include <assay/trace/detail/ir/mindspore_reader.hpp>
#include <assay/trace/detail/ir/mlir_reader.hpp>
#include <assay/trace/detail/ir/ptx_reader.hpp>
#include <assay/trace/detail/ir/torch_readers.hpp>
#include <assay/trace/ir_reader.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

using reader_list = std::vector<any_ir_reader>;

inline reader_list built_in_readers() {
    return {mindspore_reader(),   mlir_reader(), hlo_reader(), fx_reader(),
            torchscript_reader(), llvm_reader(), ptx_reader()};
}

inline const any_ir_reader* earliest_to_recognize(const reader_list& readers, std::string_view head) {
    if (readers.empty()) return nullptr;
    for (const std::string_view line : split(head, '\n')) {
        for (const any_ir_reader& reader : readers) {
            if (reader.recognizes(trim(line))) return &reader;
        }
    }
    return nullptr;
}

/// By its name, or by the content when `format` is empty. The user's `own` come first.
inline any_ir_reader choose_reader(text_reader& ir, std::string_view format, const reader_list& own) {
    constexpr std::size_t head_size = std::size_t{1} << 20;
    const std::string_view head = format.empty() ? trim(ir.peek(head_size)) : "";
    const reader_list built_in = built_in_readers();
    std::vector<std::string> names;
    for (const reader_list* readers : {&own, &built_in}) {
        const any_ir_reader* found = format.empty() ? earliest_to_recognize(*readers, head) : nullptr;
        if (found != nullptr) return *found;
        for (const any_ir_reader& reader : *readers) {
            if (reader.name() == format) return reader;
            names.emplace_back(reader.name());
        }
    }
    if (!format.empty()) {
        throw error("there is no IR format " + in_quotes(format) + "; the formats are " + listed(names));
    }
    if (head.empty()) throw error({ir.name()}, "the file is empty");
    throw error({ir.name()}, "this is not the text of a known IR (" + listed(names) + "); it begins " +
                                 in_quotes(head.substr(0, head.find('\n'))));
}

/// Whatever goes wrong names the dump, and so does finding no location at all.
inline ir_mentions read_mentions(const any_ir_reader& reader, text_reader& ir) {
    try {
        ir_mentions found = reader.read(ir);
        if (!found.files.empty()) return found;
        throw error("read as " + std::string(reader.name()) + ", it has no source location: " +
                    (found.cut_short ? "it is cut short" : "dump it with debug information"));
    } catch (const error& problem) {
        if (!problem.where().file.empty()) throw;
        throw error({ir.name()}, problem.what());
    }
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
